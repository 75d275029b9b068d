package dev.pratique.internal.classic.lint.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.Optional;

/** Holds a tree in the shape of a resource against that resource's type. */
enum TreeLint {
  /** A {@code pattern}, or what lies below a condition in a merge. */
  PATTERN,
  /** A {@code patchStrategicMerge}, or the {@code data} of a generated resource. */
  CONTENT;

  /** Takes the words for what the tree stands for, such as {@code the resource}. */
  void check(Field tree, FieldType type, String name) {
    JsonNode value = tree.json();
    if (value.isObject()) {
      if (type.isList()) {
        wrongType(tree, name, type, "a map", "start its entry with `- `");
      } else if (type.isScalar()) {
        wrongType(tree, name, type, "a map", "give one value");
      } else {
        tree.entries().forEach(entry -> checkEntry(entry, type, name));
      }
    } else if (value.isArray()) {
      type.element()
          .ifPresentOrElse(
              element -> checkElements(tree, element, name),
              () -> wrongType(tree, name, type, "a list", helpForList(type)));
    } else if (tree.isPresent()) {
      checkScalar(tree, type, name);
    }
  }

  private String helpForList(FieldType type) {
    return type.isScalar() && this == PATTERN ? "write choices as `a | b`" : "remove the `- `";
  }

  private void checkElements(Field list, FieldType element, String name) {
    List<Field> elements = list.elements();
    if (this == PATTERN
        && elements.size() > 1
        && !elements.get(0).json().isArray()
        && Anchor.parse(list.key()).kind() != Anchor.Kind.EXISTENCE) {
      elements
          .get(1)
          .warning(
              Code.SUSPICIOUS,
              "only the first entry of a list in a pattern is used, for every element",
              elements.get(0).json().isObject()
                  ? "join the entries, or give each a rule of its own"
                  : "write choices in one entry, as `a | b`");
    }
    elements.forEach(each -> check(each, element, "an entry of " + name));
  }

  private void checkEntry(Field entry, FieldType owner, String ownerName) {
    Anchor anchor = Anchor.parse(entry.key());
    String key = anchor.name();
    if (key.contains("{{") || key.startsWith("$")) {
      return;
    }
    Optional<FieldType> type = owner.field(key);
    if (anchor.kind() == Anchor.Kind.NONE && key.indexOf('(') == 1 && key.endsWith(")")) {
      entry.warning(
          Code.INVALID_PATTERN,
          "`" + key.charAt(0) + "()` is no anchor, so `" + key + "` is read as a field's name",
          "use `()`, `=()`, `X()`, `^()`, `<()` or, in a patch, `+()`");
    } else if (type.isEmpty()) {
      entry.warning(
          Code.UNKNOWN_FIELD, "`" + key + "` is not a field of " + ownerName, helpFor(key, owner));
    } else if (anchor.kind() == Anchor.Kind.NEGATION) {
      checkNegated(entry, key);
    } else {
      boolean isCondition =
          anchor.kind() == Anchor.Kind.CONDITIONAL || anchor.kind() == Anchor.Kind.GLOBAL;
      // In a merge, a condition on a map or list may also hold what is to be written.
      (isCondition && entry.json().isValueNode() ? PATTERN : this)
          .check(entry, type.get(), "`" + key + "`");
    }
  }

  private static String helpFor(String key, FieldType owner) {
    if (Wildcard.isPattern(key)) {
      return "only the keys of labels and annotations may hold wildcards";
    }
    return key.contains(".") && owner.field(key.substring(0, key.indexOf('.'))).isPresent()
        ? "write each step of the path as a key of its own, indented below the last"
        : owner.helpForUnknown(key);
  }

  private static void checkNegated(Field entry, String key) {
    boolean meansAnyValue =
        !entry.hasContent() || (entry.json().isTextual() && entry.text().matches("null|nil|[*?]+"));
    if (!meansAnyValue) {
      entry.warning(
          Code.SUSPICIOUS,
          "`X(" + key + ")` forbids the field whatever its value",
          "to refuse only some values, write `=(" + key + ")` with those that are allowed");
    }
  }

  private void checkScalar(Field scalar, FieldType type, String name) {
    String text = scalar.text();
    if (text.contains("{{") || text.contains("$(")) {
      return;
    }
    if (this == PATTERN) {
      // A text is compared with each element of a list, and a wildcard may just ask for a field.
      FieldType compared = type.element().orElse(type);
      if ((compared.isStruct() || compared.isMap()) && !Wildcard.isPattern(text)) {
        wrongType(scalar, name, type, "one value", "name the fields that it has to have");
      } else if (scalar.json().isTextual()) {
        TextLint.checkPattern(scalar, compared);
      }
    } else if (type.isList() || type.isStruct() || type.isMap()) {
      wrongType(scalar, name, type, "one value", "write its content below it");
    } else if (type.isText() && !scalar.json().isTextual()) {
      wrongType(scalar, name, type, "`" + scalar.json().asText() + "`", "put it in quotes");
    } else if ((type.isBoolean() || type.isNumber()) && scalar.json().isTextual()) {
      wrongType(scalar, name, type, "a text", "write it without quotes");
    } else if (scalar.json().isTextual()) {
      TextLint.checkChoice(scalar, 0, text, type);
    }
  }

  private static void wrongType(
      Field tree, String name, FieldType type, String given, String help) {
    tree.warning(
        Code.WRONG_TYPE, name + " is " + type.describe() + ", but is written as " + given, help);
  }
}
