/** Decides which requests a rule is about: {@code match}, {@code exclude} and label selectors. */
@NullMarked
package dev.pratique.internal.classic.match;

import org.jspecify.annotations.NullMarked;
