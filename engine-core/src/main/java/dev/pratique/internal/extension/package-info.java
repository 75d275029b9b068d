/**
 * All that a kind of policy implements or calls. A {@link
 * dev.pratique.internal.extension.PolicyKind} compiles documents to policies, whose rules are a
 * matcher and a body that gives an outcome.
 */
@NullMarked
package dev.pratique.internal.extension;

import org.jspecify.annotations.NullMarked;
