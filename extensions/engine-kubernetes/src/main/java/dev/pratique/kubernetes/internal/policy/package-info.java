/** Loads policies from a cluster or a folder, and says what became of them. */
@NullMarked
package dev.pratique.kubernetes.internal.policy;

import org.jspecify.annotations.NullMarked;
