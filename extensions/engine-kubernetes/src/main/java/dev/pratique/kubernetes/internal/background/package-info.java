/**
 * What the reconcilers share: their stored state, and admitted requests on their way to the leader.
 */
@NullMarked
package dev.pratique.kubernetes.internal.background;

import org.jspecify.annotations.NullMarked;
