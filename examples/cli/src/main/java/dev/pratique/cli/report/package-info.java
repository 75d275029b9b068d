/** The forms in which the command line prints results. */
@NullMarked
package dev.pratique.cli.report;

import org.jspecify.annotations.NullMarked;
