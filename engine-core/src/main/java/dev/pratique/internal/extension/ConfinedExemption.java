package dev.pratique.internal.extension;

import dev.pratique.Explanation;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.Subject;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An exception that a tenant may have written, and so excuses nothing outside its namespace. */
public record ConfinedExemption(Exemption exemption, String namespace) implements Attachment {
  @Override
  public boolean attachesTo(CompiledRule rule) {
    return exemption.attachesTo(rule);
  }

  @Override
  public Optional<Set<String>> policyNames() {
    return exemption.policyNames();
  }

  /** Returns the exception; null for a resource in another namespace, or in none. */
  @Nullable Exemption reaching(Subject subject) {
    if (subject.namespace().equals(namespace)) {
      return exemption;
    }
    Trace trace = subject.environment().trace();
    if (trace.isOn()) {
      trace.step(
          Explanation.Kind.EXCEPTION,
          "exception " + exemption.name() + " reaches only namespace " + namespace);
    }
    return null;
  }
}
