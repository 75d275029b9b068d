/**
 * What a host implements to give the engine data, functions and observers. Implementations have to
 * be thread-safe, and whatever a data source throws makes the rule that asked an error. A tree that
 * is handed over, in either direction, is not copied and must not be changed afterwards. Any method
 * that is added to these interfaces will have a default.
 */
@NullMarked
package dev.pratique.spi;

import org.jspecify.annotations.NullMarked;
