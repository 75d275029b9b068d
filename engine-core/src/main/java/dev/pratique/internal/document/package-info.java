/** Places in a policy document, and the diagnostics that point at them. */
@NullMarked
package dev.pratique.internal.document;

import org.jspecify.annotations.NullMarked;
