/**
 * What a host implements to give the engine data, functions and observers. Implementations have to
 * be thread-safe, and whatever a data source throws makes the rule that asked an error.
 */
@NullMarked
package dev.pratique.spi;

import org.jspecify.annotations.NullMarked;
