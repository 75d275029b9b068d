package dev.pratique.cel.internal.language.function;

/**
 * A part of a string.
 *
 * @param isForeign whether somebody other than the policy's author may have chosen it
 */
public record TextPiece(String text, boolean isForeign) {}
