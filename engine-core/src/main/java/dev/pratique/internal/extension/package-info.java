/**
 * The rule abstraction that every policy kind compiles to, and the way extensions plug in. A rule
 * runs as: match, context, guards, exceptions, body.
 */
@NullMarked
package dev.pratique.internal.extension;

import org.jspecify.annotations.NullMarked;
