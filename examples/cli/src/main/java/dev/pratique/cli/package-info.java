/** The entry point of {@code pratique}, which is built on the public API alone. */
@NullMarked
package dev.pratique.cli;

import org.jspecify.annotations.NullMarked;
