/** The engine's data sources, served from a cluster. */
@NullMarked
package dev.pratique.kubernetes.internal.source;

import org.jspecify.annotations.NullMarked;
