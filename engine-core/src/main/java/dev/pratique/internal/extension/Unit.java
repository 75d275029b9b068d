package dev.pratique.internal.extension;

/**
 * What one document compiles to. Immutable, so that a changed policy set can share it with the
 * last.
 */
public sealed interface Unit permits CompiledPolicy, Attachment {}
