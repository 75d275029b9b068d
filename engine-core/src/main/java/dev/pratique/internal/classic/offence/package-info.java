/** What an object does wrong, in a form that tells an old violation from a new one. */
@NullMarked
package dev.pratique.internal.classic.offence;

import org.jspecify.annotations.NullMarked;
