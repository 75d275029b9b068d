/** Runs policies over many resources, and decides which results fail the run. */
@NullMarked
package dev.pratique.offline.check;

import org.jspecify.annotations.NullMarked;
