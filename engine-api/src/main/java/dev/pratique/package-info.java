/**
 * Compiles Kyverno policies and decides requests; start at {@link dev.pratique.PolicyEngine}. The
 * interfaces here are for calling, not for implementing, and may gain methods; those to implement
 * are in {@link dev.pratique.spi}.
 */
@NullMarked
package dev.pratique;

import org.jspecify.annotations.NullMarked;
