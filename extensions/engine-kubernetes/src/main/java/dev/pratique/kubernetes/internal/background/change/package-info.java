/** Runs generate and mutate-existing rules, and keeps what they generate synchronized. */
@NullMarked
package dev.pratique.kubernetes.internal.background.change;

import org.jspecify.annotations.NullMarked;
