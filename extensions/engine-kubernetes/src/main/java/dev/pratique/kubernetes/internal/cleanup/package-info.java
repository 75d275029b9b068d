/** Deletes what cleanup and deleting policies select, on their schedules. */
@NullMarked
package dev.pratique.kubernetes.internal.cleanup;

import org.jspecify.annotations.NullMarked;
