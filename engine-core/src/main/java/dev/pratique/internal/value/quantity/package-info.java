/** Kubernetes' quantities. */
@NullMarked
package dev.pratique.internal.value.quantity;

import org.jspecify.annotations.NullMarked;
