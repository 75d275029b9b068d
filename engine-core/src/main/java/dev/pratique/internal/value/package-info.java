/**
 * The values that policies talk about: JSON trees, wildcards, quantities, durations, versions and
 * image references.
 */
@NullMarked
package dev.pratique.internal.value;

import org.jspecify.annotations.NullMarked;
