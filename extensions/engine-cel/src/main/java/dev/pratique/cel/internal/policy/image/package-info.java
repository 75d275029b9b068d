/** The ImageValidatingPolicy and its verification functions. */
@NullMarked
package dev.pratique.cel.internal.policy.image;

import org.jspecify.annotations.NullMarked;
