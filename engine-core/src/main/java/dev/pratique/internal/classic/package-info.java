/** Compiles ClusterPolicy and Policy. */
@NullMarked
package dev.pratique.internal.classic;

import org.jspecify.annotations.NullMarked;
