/** The attestors of both policy dialects, and how each finds and judges an image's signatures. */
@NullMarked
package dev.pratique.image.internal.attestor;

import org.jspecify.annotations.NullMarked;
