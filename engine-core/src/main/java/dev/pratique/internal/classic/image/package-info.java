/** Finds the images of a resource, for the variable {@code images} and for image rules. */
@NullMarked
package dev.pratique.internal.classic.image;

import org.jspecify.annotations.NullMarked;
