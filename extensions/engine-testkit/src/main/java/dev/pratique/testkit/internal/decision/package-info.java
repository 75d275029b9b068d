/** The checks behind the assertions on a decision. */
@NullMarked
package dev.pratique.testkit.internal.decision;

import org.jspecify.annotations.NullMarked;
