/** Reads the files around a test. */
@NullMarked
package dev.pratique.testkit.internal.file;

import org.jspecify.annotations.NullMarked;
