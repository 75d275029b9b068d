/** Turns files, streams and texts into manifests: finds the documents, and unpacks lists. */
@NullMarked
package dev.pratique.internal.document.input;

import org.jspecify.annotations.NullMarked;
