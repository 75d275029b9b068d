/** The Lease that says which replica does the background work. */
@NullMarked
package dev.pratique.kubernetes.internal.election;

import org.jspecify.annotations.NullMarked;
