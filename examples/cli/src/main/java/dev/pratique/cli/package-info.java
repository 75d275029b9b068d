/** The commands of {@code pratique}, built on the public API alone. */
@NullMarked
package dev.pratique.cli;

import org.jspecify.annotations.NullMarked;
