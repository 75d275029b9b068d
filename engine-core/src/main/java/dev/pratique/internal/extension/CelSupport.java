package dev.pratique.internal.extension;

import dev.pratique.internal.document.Field;
import java.util.Optional;

/** What engine-cel offers. Each method reports through its field. Thread-safe. */
public interface CelSupport {
  /** Compiles a document of {@code policies.kyverno.io} or {@code admissionregistration.k8s.io}. */
  Optional<Unit> compileDocument(Field document);

  /** Compiles a rule with {@code validate.cel}, and its {@code celPreconditions}. */
  RuleBody compileValidation(Field rule);

  /** Compiles the {@code matchConditions} of a ClusterPolicy's {@code webhookConfiguration}. */
  Guard compileMatchConditions(Field conditions);
}
