/** What the matchers of all policy kinds are made of. */
@NullMarked
package dev.pratique.internal.extension.match;

import org.jspecify.annotations.NullMarked;
