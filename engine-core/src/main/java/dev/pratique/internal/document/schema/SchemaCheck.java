package dev.pratique.internal.document.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks a document against the schema of its kind. A null counts as left out, as in a cluster. */
public final class SchemaCheck {
  private SchemaCheck() {}

  /** Returns whether this is the name of a policy kind, or of one that goes with policies. */
  public static boolean knowsKind(String kind) {
    return !SchemaTable.builtIn().versionsOf(kind).isEmpty();
  }

  /** Checks a document of any kind in {@link SchemaTable#builtIn}. */
  public static void check(Field document) {
    Map<String, Shape> versions = SchemaTable.builtIn().versionsOf(document.get("kind").text());
    Shape shape = versions.get(document.get("apiVersion").text());
    if (shape != null) {
      check(document, shape);
    } else {
      reportUnknown(document, SchemaTable.builtIn().kinds(), versions.keySet());
    }
  }

  /**
   * Says why a document is of no known kind and version.
   *
   * @param kinds the names of all known kinds
   * @param versions the API versions in which the document's kind is known; none if it is unknown
   */
  public static void reportUnknown(
      Field document, Collection<String> kinds, Collection<String> versions) {
    Field kind = document.get("kind");
    Field apiVersion = document.get("apiVersion");
    if (!document.json().isObject()) {
      WrongType.report(document, "a map");
    } else if (!kind.isPresent()) {
      document.error(
          Code.MISSING_FIELD,
          "the document has no `kind`",
          "add one, such as `kind: ClusterPolicy`");
    } else if (versions.isEmpty()) {
      String written = kind.json().asText();
      kind.error(
          Code.UNKNOWN_KIND,
          "`" + written + "` is not a kind of policy",
          Spelling.nearest(written, kinds)
              .map(name -> "try `" + name + "`")
              .orElse("keep resources apart from policies"));
    } else if (!apiVersion.isPresent()) {
      document.error(
          Code.MISSING_FIELD,
          "the document has no `apiVersion`",
          "use one of " + Spelling.list(versions));
    } else {
      apiVersion.error(
          Code.UNKNOWN_KIND,
          "`" + apiVersion.json().asText() + "` is not a version of `" + kind.text() + "`",
          "use one of " + Spelling.list(versions));
    }
  }

  static void check(Field field, Shape shape) {
    JsonNode value = field.json();
    if (shape instanceof Shape.Text text) {
      checkText(field, text.choices());
    } else if (shape instanceof Shape.Struct struct) {
      if (expect(field, value.isObject(), "a map")) {
        checkStruct(field, struct);
      }
    } else if (shape instanceof Shape.ListOf list) {
      if (expect(field, value.isArray(), "a list")) {
        for (Field element : field.elements()) {
          check(element, list.element());
        }
      }
    } else if (shape instanceof Shape.MapOf map) {
      if (expect(field, value.isObject(), "a map")) {
        for (Field entry : field.entries()) {
          checkIfPresent(entry, map.value());
        }
      }
    } else if (shape == Shape.Simple.BOOLEAN) {
      expect(field, value.isBoolean(), "`true` or `false`");
    } else if (shape == Shape.Simple.INTEGER) {
      expect(field, value.isNumber() && value.canConvertToExactIntegral(), "a whole number");
    } else if (shape == Shape.Simple.NUMBER) {
      expect(field, value.isNumber(), "a number");
    } else if (shape == Shape.Simple.QUANTITY || shape == Shape.Simple.INTEGER_OR_TEXT) {
      expect(field, value.isNumber() || value.isTextual(), WrongType.TEXT);
    }
  }

  private static void checkIfPresent(Field field, Shape shape) {
    if (field.isPresent()) {
      check(field, shape);
    }
  }

  private static boolean expect(Field field, boolean fits, String wanted) {
    if (!fits) {
      WrongType.report(field, wanted);
    }
    return fits;
  }

  private static void checkText(Field field, List<String> choices) {
    if (expect(field, field.json().isTextual(), WrongType.TEXT)
        && !choices.isEmpty()
        && !choices.contains(field.text())) {
      field.error(
          Code.INVALID_VALUE,
          "`" + field.text() + "` is not a value of " + WrongType.nameOf(field),
          Spelling.help(field.text(), choices));
    }
  }

  private static void checkStruct(Field owner, Shape.Struct struct) {
    Set<String> misspelt = new HashSet<>();
    for (Field field : owner.entries()) {
      Shape shape = struct.fields().get(field.key());
      if (shape == Shape.Simple.ANY && field.key().equals("foreach")) {
        checkNestedLoops(field, struct);
      } else if (shape != null) {
        checkIfPresent(field, shape);
      } else {
        Spelling.nearest(field.key(), struct.fields().keySet()).ifPresent(misspelt::add);
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field of " + WrongType.nameOf(owner),
            FieldType.of(struct).helpForUnknown(field.key()));
      }
    }
    for (String name : struct.required()) {
      if (!owner.get(name).isPresent() && !misspelt.contains(name)) {
        owner.error(
            Code.MISSING_FIELD,
            WrongType.nameOf(owner) + " has no `" + name + "`",
            "add `" + name + "`");
      }
    }
  }

  /** A schema cannot contain itself, so a cluster takes anything here; hence only warnings. */
  private static void checkNestedLoops(Field loops, Shape.Struct loop) {
    if (loops.isPresent() && expect(loops, loops.json().isArray(), "a list")) {
      check(loops.advisory(), new Shape.ListOf(loop));
    }
  }
}
