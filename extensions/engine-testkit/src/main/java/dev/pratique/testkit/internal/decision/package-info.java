/** Finds rules and results in a decision, and words them for a failure message. */
@NullMarked
package dev.pratique.testkit.internal.decision;

import org.jspecify.annotations.NullMarked;
