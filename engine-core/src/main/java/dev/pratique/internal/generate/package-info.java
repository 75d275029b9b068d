/** The generate rule, and the labels by which what it made is found again. */
@NullMarked
package dev.pratique.internal.generate;

import org.jspecify.annotations.NullMarked;
