/** The CEL libraries of Kyverno that need no data source. */
@NullMarked
package dev.pratique.cel.internal.library.kyverno;

import org.jspecify.annotations.NullMarked;
