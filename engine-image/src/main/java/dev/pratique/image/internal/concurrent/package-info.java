/** Waiting for slow services: within a deadline, and once for all who need the same answer. */
@NullMarked
package dev.pratique.image.internal.concurrent;

import org.jspecify.annotations.NullMarked;
