/** Deletes what cleanup and deleting policies select, on their schedules. */
@NullMarked
package dev.pratique.kubernetes.internal.background.cleanup;

import org.jspecify.annotations.NullMarked;
