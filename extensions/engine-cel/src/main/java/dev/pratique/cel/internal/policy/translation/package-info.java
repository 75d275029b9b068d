/** Translates policies to Kubernetes' own admission policies. */
@NullMarked
package dev.pratique.cel.internal.policy.translation;

import org.jspecify.annotations.NullMarked;
