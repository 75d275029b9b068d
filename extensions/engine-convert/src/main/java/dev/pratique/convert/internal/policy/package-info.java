/** Puts translated rules together as documents of the CEL kinds. */
@NullMarked
package dev.pratique.convert.internal.policy;

import org.jspecify.annotations.NullMarked;
