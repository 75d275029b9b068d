/**
 * What a host implements to supply images, credentials and keys, or to judge signatures itself.
 * Implementations have to be thread-safe and keep the deadline; whatever they throw makes the rule
 * an error.
 */
@NullMarked
package dev.pratique.image.spi;

import org.jspecify.annotations.NullMarked;
