/** Looks at each answered admission call for the Events, reports and changes that it calls for. */
@NullMarked
package dev.pratique.kubernetes.internal.background.followup;

import org.jspecify.annotations.NullMarked;
