package dev.pratique.cel.internal.language;

/**
 * A syntax or type error.
 *
 * @param offset the index of the {@code char} in the expression at which it was found
 */
public record CompileError(int offset, String message) {}
