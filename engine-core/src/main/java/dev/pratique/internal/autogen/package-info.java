/** Derives rules for Pod controllers from rules for Pods. */
@NullMarked
package dev.pratique.internal.autogen;

import org.jspecify.annotations.NullMarked;
