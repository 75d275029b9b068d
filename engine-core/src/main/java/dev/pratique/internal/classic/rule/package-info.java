/** What the parts of a classic rule are compiled with, and what they run in. */
@NullMarked
package dev.pratique.internal.classic.rule;

import org.jspecify.annotations.NullMarked;
