/** The variables that a rule can see, and the templates that use them. */
@NullMarked
package dev.pratique.internal.classic.variable;

import org.jspecify.annotations.NullMarked;
