/** JSON trees, which are never changed in place. */
@NullMarked
package dev.pratique.internal.value.json;

import org.jspecify.annotations.NullMarked;
