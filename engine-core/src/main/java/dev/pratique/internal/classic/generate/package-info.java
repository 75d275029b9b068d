/** The generate rule, and the labels by which what it made is found again. */
@NullMarked
package dev.pratique.internal.classic.generate;

import org.jspecify.annotations.NullMarked;
