/** The goals of the Maven plugin, which are fronts for {@code engine-offline}. */
@NullMarked
package dev.pratique.maven;

import org.jspecify.annotations.NullMarked;
