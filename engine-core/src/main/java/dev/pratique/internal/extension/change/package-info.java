/** Changes that a rule asks for in other resources: generated ones and mutated targets. */
@NullMarked
package dev.pratique.internal.extension.change;

import org.jspecify.annotations.NullMarked;
