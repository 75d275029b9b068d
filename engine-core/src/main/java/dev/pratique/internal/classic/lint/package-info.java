/**
 * Kyverno's policy validation: what it refuses, or warns about, in a policy that fits the schema.
 */
@NullMarked
package dev.pratique.internal.classic.lint;

import org.jspecify.annotations.NullMarked;
