/** The URLs of the calls that policies make. */
@NullMarked
package dev.pratique.internal.value.url;

import org.jspecify.annotations.NullMarked;
