/**
 * The rule abstraction that every policy kind compiles to, and the way extensions plug in. A rule
 * runs as: match, context, guards, exceptions, body.
 */
@NullMarked
package dev.pratique.internal.rule;

import org.jspecify.annotations.NullMarked;
