package dev.pratique.cel.internal.policy.validate;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of validations with their audit annotations. The first that is false decides. Immutable.
 */
public final class Validations {
  private static final int LONGEST_KUBERNETES_MESSAGE = 5 * 1024;

  private record Validation(
      Expression condition, String message, @Nullable Expression messageExpression) {}

  private final List<Validation> validations = new ArrayList<>();
  private final Map<String, Expression> annotations = new LinkedHashMap<>();

  /**
   * Compiles a list, and the {@code auditAnnotations} beside it; the message is for those with
   * none.
   */
  public Validations(Field list, String commonMessage, ExpressionCompiler expressions) {
    for (Field each : list.elements()) {
      Field computed = each.get("messageExpression");
      if (!each.get("reason").textOr("Invalid").equals("Invalid")) {
        each.get("reason")
            .warning(
                Code.UNSUPPORTED, "`reason` does not change the status of a denial", "remove it");
      }
      validations.add(
          new Validation(
              expressions.compile(each.get("expression"), "bool"),
              each.get("message").textOr(commonMessage),
              computed.hasContent() ? expressions.compile(computed, "string") : null));
    }
    for (Field each : list.parent().get("auditAnnotations").elements()) {
      String key = each.get("key").text();
      if (annotations.put(key, expressions.compile(each.get("valueExpression"), "string", "null"))
          != null) {
        each.get("key")
            .error(
                Code.DUPLICATE_NAME,
                "there is another audit annotation named `" + key + "`",
                "rename one of them");
      }
    }
  }

  /**
   * Returns a failure or the given pass. Throws {@link CelException} if a validation has no answer.
   */
  public Outcome.Single check(Run run, Outcome.Single pass) {
    for (int i = 0; i < validations.size(); i++) {
      if (!validations.get(i).condition.test(run)) {
        return failure(i, run);
      }
    }
    return annotated(pass, run);
  }

  /** Like {@link #check}, but an error, which is about to be ignored, hides no later failure. */
  Outcome.Single checkPastErrors(Run run, Outcome.Single pass) {
    CelException first = null;
    for (int i = 0; i < validations.size(); i++) {
      try {
        if (!validations.get(i).condition.test(run)) {
          return failure(i, run);
        }
      } catch (CelException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
    return annotated(pass, run);
  }

  private Outcome.Single failure(int index, Run run) {
    Validation validation = validations.get(index);
    String message =
        run.style() == MessageStyle.KYVERNO
            ? kyvernoMessage(validation, index, run)
            : kubernetesMessage(validation, run);
    return annotated(Outcome.fail(message), run);
  }

  private Outcome.Single annotated(Outcome.Single outcome, Run run) {
    if (annotations.isEmpty()) {
      return outcome;
    }
    boolean isReported = outcome.fails() && run.style() == MessageStyle.KYVERNO;
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, Expression> annotation : annotations.entrySet()) {
      try {
        String value = annotation.getValue().text(run);
        if (!value.isEmpty()) {
          values.put(annotation.getKey(), value);
        }
      } catch (CelException e) {
        // Elsewhere Kyverno lets the result stand; the trace has the error.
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

  private static String kyvernoMessage(Validation validation, int index, Run run) {
    String message;
    try {
      message =
          validation.messageExpression == null
              ? Autogen.reword(validation.message, run)
              : validation.messageExpression.text(run);
    } catch (CelException e) {
      message = "failed to evaluate message expression: " + e.getMessage();
    }
    return message.isEmpty() ? "CEL expression validation failed at index " + index : message;
  }

  private static String kubernetesMessage(Validation validation, Run run) {
    String computed = computedMessage(validation, run).strip();
    if (!computed.isEmpty()
        && !computed.contains("\n")
        && computed.length() <= LONGEST_KUBERNETES_MESSAGE) {
      return computed;
    }
    return validation.message.isBlank()
        ? "failed expression: " + validation.condition.source().strip()
        : validation.message.strip();
  }

  private static String computedMessage(Validation validation, Run run) {
    try {
      return validation.messageExpression == null ? "" : validation.messageExpression.text(run);
    } catch (CelException e) {
      // Kubernetes falls back on the fixed message.
      return "";
    }
  }
}
