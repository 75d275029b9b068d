/** The fields of every policy kind, and the check of a document against them. */
@NullMarked
package dev.pratique.internal.document.schema;

import org.jspecify.annotations.NullMarked;
