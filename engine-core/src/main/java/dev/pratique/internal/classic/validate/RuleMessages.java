package dev.pratique.internal.classic.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.validate.pattern.PatternVerdict;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.go.GoText;
import java.util.ArrayList;
import java.util.List;

/** Kyverno's messages for one rule. */
record RuleMessages(String rule, Message message) {
  private static final String PREFIX = "validation error: ";

  String passed() {
    return "validation rule '" + rule + "' passed.";
  }

  String passed(int alternative) {
    return "validation rule '" + rule + "' anyPattern[" + alternative + "] passed.";
  }

  String patternFailed(PatternVerdict verdict, Scope scope) {
    String detail =
        verdict.status() == Status.FAIL
            ? " failed at path " + verdict.path()
            : " execution error: " + verdict.message();
    return introduce("rule " + rule + detail, verdict.message(), scope);
  }

  String alternative(int index, PatternVerdict verdict) {
    String name = "rule " + rule + "[" + index + "]";
    return switch (verdict.status()) {
      case SKIP -> name + " skipped: " + verdict.message();
      case FAIL -> name + " failed at path " + verdict.path();
      default -> name + " failed: " + verdict.message();
    };
  }

  String alternativesFailed(String failures, Scope scope) {
    return introduce(failures, failures, scope);
  }

  private String introduce(String detail, String cause, Scope scope) {
    if (message.isEmpty()) {
      return PREFIX + detail;
    }
    String text = message.renderText(scope);
    if (text == null) {
      return PREFIX + "variables substitution error in rule " + rule + " execution error: " + cause;
    }
    return PREFIX + text + (text.endsWith(".") ? " " : ". ") + detail;
  }

  /** If a variable fails, only the conditions' messages are left, as they were written. */
  String denied(Conditions.Answer answer, Scope scope) {
    List<Message> parts = new ArrayList<>(answer.messages());
    if (!message.isEmpty()) {
      parts.add(0, message);
    }
    if (parts.isEmpty()) {
      return PREFIX + "rule " + rule + " failed";
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      JsonNode part = parts.get(i).render(scope);
      if (part == null) {
        return answer.message();
      }
      if (!part.isTextual() && parts.size() == 1) {
        return "the produced message didn't resolve to a string, check your policy definition.";
      }
      if (i > 0) {
        text.append(i == 1 && !message.isEmpty() ? "; " : answer.separator());
      }
      text.append(part.isTextual() ? part.textValue() : GoText.json(part));
    }
    return text.toString();
  }
}
