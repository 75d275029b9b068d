/** Deletes what cleanup and deleting policies select, and what has outlived its time to live. */
@NullMarked
package dev.pratique.kubernetes.internal.background.cleanup;

import org.jspecify.annotations.NullMarked;
