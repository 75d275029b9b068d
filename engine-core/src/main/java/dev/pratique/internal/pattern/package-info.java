/** Patterns and their anchors, matched against resources. */
@NullMarked
package dev.pratique.internal.pattern;

import org.jspecify.annotations.NullMarked;
