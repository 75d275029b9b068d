/** The commands and their flags. */
@NullMarked
package dev.pratique.cli.command;

import org.jspecify.annotations.NullMarked;
