/** What a part of a request is known to be, and how CEL reads and compares it. */
@NullMarked
package dev.pratique.convert.internal.value;

import org.jspecify.annotations.NullMarked;
