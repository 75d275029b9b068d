/** The verifyImages rule, in its mutating and its validating pass. */
@NullMarked
package dev.pratique.image.internal.rule;

import org.jspecify.annotations.NullMarked;
