/** A request as rules see it. */
@NullMarked
package dev.pratique.internal.request;

import org.jspecify.annotations.NullMarked;
