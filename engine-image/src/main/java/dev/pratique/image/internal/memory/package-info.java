/** The storage and the signing services behind the in-memory registry. */
@NullMarked
package dev.pratique.image.internal.memory;

import org.jspecify.annotations.NullMarked;
