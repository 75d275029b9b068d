/**
 * The documents of the group {@code kyverno.io} as immutable records. Lint, autogen, the compilers
 * and the converter all work on these, and the names of a policy's fields appear nowhere else.
 *
 * <p>Each record reads itself in its {@code read} method and keeps its {@code source}, so a
 * diagnostic can point at what the author wrote. A text or a tree stays a {@code Field}, since it
 * may hold variables and has a position of its own; one that was left out is not present.
 *
 * <p>Reading never throws. It reports a choice that cannot be made, such as a rule with no body or
 * with two, and goes on. A record that was read with an error is fit only for finding more errors.
 */
@NullMarked
package dev.pratique.internal.classic.model;

import org.jspecify.annotations.NullMarked;
