/** Derives rules for Pod controllers from rules for Pods. */
@NullMarked
package dev.pratique.internal.classic.autogen;

import org.jspecify.annotations.NullMarked;
