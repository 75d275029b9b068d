/** The engine, its compilations, policy sets and stores. */
@NullMarked
package dev.pratique.internal.engine;

import org.jspecify.annotations.NullMarked;
