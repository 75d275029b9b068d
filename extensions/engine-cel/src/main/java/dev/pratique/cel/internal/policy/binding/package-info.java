/** The bindings of Kubernetes' admission policies, and the parameters that they select. */
@NullMarked
package dev.pratique.cel.internal.policy.binding;

import org.jspecify.annotations.NullMarked;
