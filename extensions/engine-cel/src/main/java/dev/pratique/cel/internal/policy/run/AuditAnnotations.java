package dev.pratique.cel.internal.policy.run;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.internal.extension.Outcome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code auditAnnotations} of a policy. One that is empty or null is left out. Immutable. */
public final class AuditAnnotations {
  private final Map<String, Expression> annotations = new LinkedHashMap<>();

  public AuditAnnotations(List<NamedExpression> written, ExpressionCompiler compiler) {
    written.forEach(
        each ->
            annotations.put(each.name(), compiler.compile(each.expression(), "string", "null")));
  }

  /**
   * Adds them for the admission response. In Kyverno's kinds they are report properties too, and an
   * error in one is thrown as {@link CelException}; elsewhere the outcome stands, and the trace has
   * the error.
   */
  public Outcome.Single addTo(Outcome.Single outcome, Run run) {
    if (annotations.isEmpty()) {
      return outcome;
    }
    boolean isReported = run.style() == MessageStyle.KYVERNO;
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, Expression> annotation : annotations.entrySet()) {
      try {
        String value = annotation.getValue().text(run);
        if (!value.isEmpty()) {
          values.put(annotation.getKey(), value);
        }
      } catch (CelException e) {
        if (isReported) {
          throw new CelException(
              "failed to evaluate auditAnnotation '"
                  + annotation.getKey()
                  + "': "
                  + e.getMessage());
        }
      }
    }
    Map<String, String> fixed = Collections.unmodifiableMap(values);
    return (isReported ? outcome.withProperties(fixed) : outcome).withAuditAnnotations(fixed);
  }
}
