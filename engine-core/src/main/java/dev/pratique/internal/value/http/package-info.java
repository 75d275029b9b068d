/** What every HTTP client of the engine needs: a bounded body, and the kind of an address. */
@NullMarked
package dev.pratique.internal.value.http;

import org.jspecify.annotations.NullMarked;
