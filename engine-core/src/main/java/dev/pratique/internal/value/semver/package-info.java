/** Semantic versions and their ranges. */
@NullMarked
package dev.pratique.internal.value.semver;

import org.jspecify.annotations.NullMarked;
