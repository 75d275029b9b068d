/** Turns the objects that callers pass into trees, or refuses them. */
@NullMarked
package dev.pratique.internal.document.object;

import org.jspecify.annotations.NullMarked;
