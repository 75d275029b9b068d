/** Image names. */
@NullMarked
package dev.pratique.internal.value.image;

import org.jspecify.annotations.NullMarked;
