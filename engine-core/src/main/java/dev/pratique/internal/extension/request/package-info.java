/** A request as rules see it. */
@NullMarked
package dev.pratique.internal.extension.request;

import org.jspecify.annotations.NullMarked;
