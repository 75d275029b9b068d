package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.stream.Stream;

/** A variable, a condition, an image extractor or an audit annotation. */
public record NamedExpression(String name, CelText expression) {
  static List<NamedExpression> readConditions(Field list) {
    return list.elements().stream().map(NamedExpression::read).toList();
  }

  static List<NamedExpression> readVariables(Field list) {
    UniqueNames.check(list, "name", "variable");
    for (Field variable : list.elements()) {
      Field name = variable.get("name");
      if (!name.text()
          .chars()
          .allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)))) {
        name.warning(
            Code.NOT_PORTABLE,
            "`" + name.text() + "` is no CEL identifier",
            "use letters, digits and `_`");
      }
    }
    return readConditions(list);
  }

  static List<NamedExpression> readAuditAnnotations(Field list) {
    UniqueNames.check(list, "key", "audit annotation");
    return list.elements().stream()
        .map(
            each ->
                new NamedExpression(
                    each.get("key").text(),
                    CelText.read(
                        each.get("valueExpression"), CelText.labelOf(each) + "/valueExpression")))
        .toList();
  }

  static NamedExpression read(Field entry) {
    return new NamedExpression(
        entry.get("name").text(), CelText.read(entry.get("expression"), CelText.labelOf(entry)));
  }

  static Stream<CelText> expressionsOf(List<NamedExpression> list) {
    return list.stream().map(NamedExpression::expression);
  }
}
