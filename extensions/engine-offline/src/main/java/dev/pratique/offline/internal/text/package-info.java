/** Puts rules, resources and explanations into words. */
@NullMarked
package dev.pratique.offline.internal.text;

import org.jspecify.annotations.NullMarked;
