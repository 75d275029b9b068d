/** Plugs the CEL kinds into the engine. */
@NullMarked
package dev.pratique.cel.internal.policy;

import org.jspecify.annotations.NullMarked;
