/** Patterns and their anchors, matched against resources. */
@NullMarked
package dev.pratique.internal.classic.validate.pattern;

import org.jspecify.annotations.NullMarked;
