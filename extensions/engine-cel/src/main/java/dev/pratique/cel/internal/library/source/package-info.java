/**
 * The names that policies may use, and Kyverno's CEL libraries that read the host's data sources.
 */
@NullMarked
package dev.pratique.cel.internal.library.source;

import org.jspecify.annotations.NullMarked;
