/** Places in a policy document, and the diagnostics that point at them. */
@NullMarked
package dev.pratique.internal.syntax;

import org.jspecify.annotations.NullMarked;
