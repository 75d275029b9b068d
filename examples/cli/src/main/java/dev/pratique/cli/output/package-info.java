/** Writes to the terminal and to the files of {@code --output}. */
@NullMarked
package dev.pratique.cli.output;

import org.jspecify.annotations.NullMarked;
