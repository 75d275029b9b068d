/**
 * Connects the engine to a cluster: data sources, policy watching, admission, webhook registration
 * and reconcilers.
 */
@NullMarked
package dev.pratique.kubernetes;

import org.jspecify.annotations.NullMarked;
