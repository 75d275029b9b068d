/** The CEL libraries of Kubernetes. */
@NullMarked
package dev.pratique.cel.internal.library.kubernetes;

import org.jspecify.annotations.NullMarked;
