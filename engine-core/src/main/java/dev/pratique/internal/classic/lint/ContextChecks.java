package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks a rule's own context entries; Kyverno leaves those of a {@code foreach} alone. */
final class ContextChecks {
  private static final List<String> BUILT_IN =
      List.of(
          "images",
          "request",
          "serviceAccountName",
          "serviceAccountNamespace",
          "element",
          "elementIndex");

  private ContextChecks() {}

  static void check(RuleSpec rule) {
    boolean asserts = rule.check(CheckSpec.Assert.class).isPresent();
    for (ContextEntry entry : rule.context()) {
      name(entry.name(), asserts);
      if (entry.origin() instanceof ContextEntry.Variable variable
          && !variable.jmesPath().hasContent()) {
        if (!variable.value().isPresent()) {
          variable
              .source()
              .error(Code.MISSING_FIELD, "the variable has no value", "add `value` or `jmesPath`");
        } else if (variable.defaultValue().isPresent()) {
          variable
              .defaultValue()
              .error(
                  Code.CONFLICTING_FIELDS,
                  "`default` needs a `jmesPath`",
                  "add one, or remove `default`");
        }
      } else if (entry.origin() instanceof ContextEntry.ConfigMap configMap) {
        CommonChecks.require(
            configMap.namespace(), "`configMap`", "add the namespace that it is in");
      }
    }
  }

  private static void name(Field field, boolean asserts) {
    String name = field.text();
    String root = name.indexOf('.') < 0 ? name : name.substring(0, name.indexOf('.'));
    if (BUILT_IN.contains(root)) {
      field.error(
          Code.DUPLICATE_NAME,
          "`" + root + "` is a built-in variable",
          "give the entry another name");
    } else if (asserts && !name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c))) {
      field.error(
          Code.INVALID_VALUE,
          "`assert` cannot read `$" + name + "`",
          "use only letters, digits and `_` in the name");
    }
  }
}
