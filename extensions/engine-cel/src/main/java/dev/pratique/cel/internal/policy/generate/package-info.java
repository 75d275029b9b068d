/** The GeneratingPolicy and its generator library. */
@NullMarked
package dev.pratique.cel.internal.policy.generate;

import org.jspecify.annotations.NullMarked;
