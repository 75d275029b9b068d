/** Opens what the arguments name. */
@NullMarked
package dev.pratique.cli.input;

import org.jspecify.annotations.NullMarked;
