/**
 * The CEL kinds as typed records. Each record reads its part of a document once and reports what is
 * wrong with its shape; expressions stay text, with their positions.
 */
@NullMarked
package dev.pratique.cel.internal.policy.model;

import org.jspecify.annotations.NullMarked;
