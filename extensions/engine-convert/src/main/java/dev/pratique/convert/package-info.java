/** Converts ClusterPolicies to the CEL kinds, and checks that they still decide alike. */
@NullMarked
package dev.pratique.convert;

import org.jspecify.annotations.NullMarked;
