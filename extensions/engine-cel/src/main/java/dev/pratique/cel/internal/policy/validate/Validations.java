package dev.pratique.cel.internal.policy.validate;

import dev.pratique.Limits;
import dev.pratique.cel.internal.language.Culprit;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.Validation;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.json.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list of validations. The first that is not true decides. Immutable. */
public final class Validations {
  private static final int LONGEST_KUBERNETES_MESSAGE = 5 * 1024;

  /** A validation that is false or, with an error, has no answer. */
  public record Breach(int index, @Nullable CelException error) {}

  private record Entry(
      Expression condition, String message, @Nullable Expression messageExpression) {}

  private final List<Entry> entries = new ArrayList<>();

  public Validations(List<Validation> written, ExpressionCompiler compiler) {
    for (Validation each : written) {
      CelText computed = each.messageExpression();
      entries.add(
          new Entry(
              compiler.compile(each.expression(), "bool"),
              each.message(),
              computed == null ? null : compiler.compile(computed, "string")));
    }
  }

  /** Returns the first breach at or after an index; null if there is none. */
  public @Nullable Breach firstBreach(Run run, int from) {
    for (int i = from; i < entries.size(); i++) {
      Breach breach = breachAt(i, run);
      if (breach != null) {
        return breach;
      }
    }
    return null;
  }

  /** Returns null if the validation at this index is true. */
  public @Nullable Breach breachAt(int index, Run run) {
    try {
      return entries.get(index).condition.test(run) ? null : new Breach(index, null);
    } catch (CelException e) {
      return new Breach(index, e);
    }
  }

  /** Returns a demand that is enough to make all of them true; null if none is known. */
  @Nullable Demand demand(Map<String, List<String>> inputs, Limits limits) {
    List<Demand> parts = new ArrayList<>();
    for (Entry entry : entries) {
      Demand part = entry.condition.demand(inputs, limits);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return new Demand.All(parts);
  }

  /** Returns the failure that a breach stands for, or throws its error. */
  public Outcome.Single failure(Breach breach, Run run) {
    if (breach.error != null) {
      throw breach.error;
    }
    Entry entry = entries.get(breach.index);
    return Outcome.fail(
            run.style() == MessageStyle.KYVERNO
                ? kyvernoMessage(entry, breach.index, run)
                : kubernetesMessage(entry, run))
        .withFailedCheck(breach.index)
        .withViolations(violations(breach.index, run));
  }

  /** Returns all the fields that make the validation at this index false. */
  public List<Culprit> culprits(int index, Run run) {
    return entries.get(index).condition.culprits(run, true);
  }

  /** A list of all violations takes in the later validations, which have no say in the result. */
  private List<FieldViolation> violations(int first, Run run) {
    boolean findsAll = run.context().environment().options().listsAllViolations();
    boolean isSecret = run.context().subject().kind().equals("Secret");
    List<FieldViolation> found = new ArrayList<>();
    for (Entry entry : entries.subList(first, findsAll ? entries.size() : first + 1)) {
      for (Culprit field : entry.condition.culprits(run, findsAll)) {
        found.add(new FieldViolation(entry.condition.place(), field, isSecret));
      }
    }
    if (run.trace().isOn()) {
      found.forEach(violation -> violation.explain(run.trace()));
    }
    return found;
  }

  private static String kyvernoMessage(Entry entry, int index, Run run) {
    String message;
    try {
      message =
          entry.messageExpression == null
              ? Autogen.reword(entry.message, run.templatePath())
              : entry.messageExpression.text(run);
    } catch (CelException e) {
      message = "failed to evaluate message expression: " + e.getMessage();
    }
    return message.isEmpty() ? "CEL expression validation failed at index " + index : message;
  }

  private static String kubernetesMessage(Entry entry, Run run) {
    String computed = computedMessage(entry, run).strip();
    if (!computed.isEmpty()
        && !computed.contains("\n")
        && computed.length() <= LONGEST_KUBERNETES_MESSAGE) {
      return computed;
    }
    return entry.message.isBlank()
        ? "failed expression: " + entry.condition.source().strip()
        : entry.message.strip();
  }

  private static String computedMessage(Entry entry, Run run) {
    try {
      return entry.messageExpression == null ? "" : entry.messageExpression.text(run);
    } catch (CelException e) {
      // Kubernetes falls back on the fixed message.
      return "";
    }
  }
}
