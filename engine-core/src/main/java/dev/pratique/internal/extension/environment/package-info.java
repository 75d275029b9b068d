/**
 * What lies around a rule while it runs: the host's settings, its data sources, the time and the
 * trace.
 */
@NullMarked
package dev.pratique.internal.extension.environment;

import org.jspecify.annotations.NullMarked;
