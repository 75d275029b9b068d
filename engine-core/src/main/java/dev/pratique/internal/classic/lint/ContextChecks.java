package dev.pratique.internal.classic.lint;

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

  static void check(Field rule) {
    boolean asserts = rule.get("validate").get("assert").hasContent();
    for (Field entry : rule.get("context").elements()) {
      name(entry.get("name"), asserts);
      Field variable = entry.get("variable");
      if (variable.isPresent() && !variable.get("jmesPath").hasContent()) {
        if (!variable.get("value").isPresent()) {
          variable.error(
              Code.MISSING_FIELD, "the variable has no value", "add `value` or `jmesPath`");
        } else if (variable.get("default").isPresent()) {
          variable
              .get("default")
              .error(
                  Code.CONFLICTING_FIELDS,
                  "`default` needs a `jmesPath`",
                  "add one, or remove `default`");
        }
      }
      if (entry.get("configMap").isPresent()) {
        Shapes.require(
            entry.get("configMap"), "namespace", "`configMap`", "add the namespace that it is in");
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
