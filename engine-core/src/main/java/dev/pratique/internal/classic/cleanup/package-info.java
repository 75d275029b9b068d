/** Cleanup policies, and the schedules that they and deleting policies run on. */
@NullMarked
package dev.pratique.internal.classic.cleanup;

import org.jspecify.annotations.NullMarked;
