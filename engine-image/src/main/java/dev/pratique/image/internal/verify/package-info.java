/** Runs verifications on the host's executor, shares those that overlap and caches what passed. */
@NullMarked
package dev.pratique.image.internal.verify;

import org.jspecify.annotations.NullMarked;
