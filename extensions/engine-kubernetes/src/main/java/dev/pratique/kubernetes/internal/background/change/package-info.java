/** Writes what generate and mutate-existing rules ask for. */
@NullMarked
package dev.pratique.kubernetes.internal.background.change;

import org.jspecify.annotations.NullMarked;
