/** What the {@code foreach} of validate, mutate and generate rules have in common. */
@NullMarked
package dev.pratique.internal.classic.foreach;

import org.jspecify.annotations.NullMarked;
