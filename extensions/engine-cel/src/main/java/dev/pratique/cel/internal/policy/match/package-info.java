/** Which requests a CEL policy is about, and how a policy for Pods reaches their controllers. */
@NullMarked
package dev.pratique.cel.internal.policy.match;

import org.jspecify.annotations.NullMarked;
