package dev.pratique.internal.engine;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.PolicySet;
import java.util.List;

/** The one implementation of {@link Compilation}. */
record Compiled(PolicySet policies, List<Diagnostic> diagnostics) implements Compilation {}
