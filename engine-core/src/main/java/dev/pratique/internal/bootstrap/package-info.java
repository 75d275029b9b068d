/** Hands engine-core to the static factories of the API. */
@NullMarked
package dev.pratique.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
