/** CEL's standard functions and the extensions that come with the language. */
@NullMarked
package dev.pratique.cel.internal.library;

import org.jspecify.annotations.NullMarked;
