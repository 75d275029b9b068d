/**
 * Compiles Kyverno policies and decides requests; start at {@link dev.pratique.PolicyEngine}. But
 * for {@link dev.pratique.Manifests}, the interfaces here are for calling, not for implementing,
 * and may gain methods; those to implement are in {@link dev.pratique.spi}. Nothing takes or
 * returns null unless it says so.
 */
@NullMarked
package dev.pratique;

import org.jspecify.annotations.NullMarked;
