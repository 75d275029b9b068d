/** Cron schedules. */
@NullMarked
package dev.pratique.internal.value.cron;

import org.jspecify.annotations.NullMarked;
