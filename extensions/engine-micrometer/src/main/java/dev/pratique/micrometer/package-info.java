/** Meters for an engine, with or without Spring. */
@NullMarked
package dev.pratique.micrometer;

import org.jspecify.annotations.NullMarked;
