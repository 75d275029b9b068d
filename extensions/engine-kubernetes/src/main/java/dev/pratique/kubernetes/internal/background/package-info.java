/**
 * What the reconcilers share: their view of the cluster and its policies, their stored state, and
 * the rules for what they may store and touch.
 */
@NullMarked
package dev.pratique.kubernetes.internal.background;

import org.jspecify.annotations.NullMarked;
