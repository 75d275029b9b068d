/** Reads files piece by piece, and checks the fields of those that have no schema. */
@NullMarked
package dev.pratique.offline.internal.file;

import org.jspecify.annotations.NullMarked;
