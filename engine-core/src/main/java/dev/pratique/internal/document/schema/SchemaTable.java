package dev.pratique.internal.document.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The schemas of some kinds. Immutable.
 *
 * <p>{@code src/tools/policy-schema.py} makes a table from CRDs, and a small one can be written by
 * hand. Each line names a shape, or gives a kind its shape in one API version. The shapes {@code
 * string}, {@code boolean}, {@code integer}, {@code number}, {@code quantity}, {@code
 * int-or-string} and {@code any} need no line, and {@code !} marks a required field:
 *
 * <pre>
 * colour choice red|green
 * colours list colour
 * notes map string
 * spec object allowed!=colours notes=notes
 * policy object apiVersion=string kind=string metadata!=any spec!=spec
 * kind example.com/v1 ColourPolicy policy
 * </pre>
 */
public final class SchemaTable {
  private final Map<String, Shape> shapes =
      new HashMap<>(
          Map.of(
              "string",
              new Shape.Text(List.of()),
              "boolean",
              Shape.Simple.BOOLEAN,
              "integer",
              Shape.Simple.INTEGER,
              "number",
              Shape.Simple.NUMBER,
              "quantity",
              Shape.Simple.QUANTITY,
              "int-or-string",
              Shape.Simple.INTEGER_OR_TEXT,
              "any",
              Shape.Simple.ANY));
  private final Map<String, Map<String, Shape>> kinds = new LinkedHashMap<>();

  private SchemaTable(String text) {
    for (String line : text.split("\n", -1)) {
      if (!line.isBlank() && !line.startsWith("#")) {
        add(List.of(line.strip().split(" ", -1)));
      }
    }
  }

  /** Reads a table; throws {@link IllegalArgumentException} if it is malformed. */
  public static SchemaTable parse(String text) {
    return new SchemaTable(text);
  }

  /**
   * Reads a table from a resource and closes it. The caller opens it, since a module's resources
   * are hidden from other modules.
   */
  public static SchemaTable read(InputStream resource) {
    try (resource) {
      return parse(new String(resource.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the table of Kyverno's kinds and of Kubernetes' admission policies. */
  public static SchemaTable builtIn() {
    return BuiltIn.TABLE;
  }

  /** Returns the names of the kinds. */
  public Set<String> kinds() {
    return Collections.unmodifiableSet(kinds.keySet());
  }

  /** Returns the schema of a kind in one API group; throws if the table lacks it. */
  public KindSchema schemaOf(String group, String kind) {
    Map<String, Shape> versions = new LinkedHashMap<>(versionsOf(kind));
    versions.keySet().removeIf(apiVersion -> !apiVersion.startsWith(group + "/"));
    if (versions.isEmpty()) {
      throw new IllegalArgumentException("the schema table has no " + kind + " in " + group);
    }
    return new KindSchema(versions);
  }

  /** Returns the shape of a kind in each of its API versions; none if it is unknown. */
  Map<String, Shape> versionsOf(String kind) {
    return kinds.getOrDefault(kind, Map.of());
  }

  private void add(List<String> words) {
    if (words.size() < (words.get(0).equals("kind") ? 4 : 2)) {
      throw new IllegalArgumentException("a line of the schema table is too short: " + words);
    }
    if (words.get(0).equals("kind")) {
      kinds.putIfAbsent(words.get(2), new LinkedHashMap<>());
      requireNonNull(kinds.get(words.get(2))).put(words.get(1), named(words.get(3)));
    } else {
      shapes.put(words.get(0), shape(words.get(1), words.subList(2, words.size())));
    }
  }

  private Shape shape(String type, List<String> details) {
    return switch (type) {
      case "object" -> struct(details);
      case "map" -> new Shape.MapOf(named(String.join(" ", details)));
      case "list" -> new Shape.ListOf(named(String.join(" ", details)));
      case "choice" -> new Shape.Text(List.of(String.join(" ", details).split("\\|", -1)));
      default -> throw new IllegalArgumentException("unknown type in the schema table: " + type);
    };
  }

  private Shape struct(List<String> declarations) {
    Map<String, Shape> fields = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (String declaration : declarations) {
      int equals = declaration.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("a field has to be NAME=SHAPE: " + declaration);
      }
      boolean isRequired = declaration.charAt(equals - 1) == '!';
      String name = declaration.substring(0, isRequired ? equals - 1 : equals);
      fields.put(name, named(declaration.substring(equals + 1)));
      if (isRequired) {
        required.add(name);
      }
    }
    return new Shape.Struct(fields, required);
  }

  private Shape named(String name) {
    Shape shape = shapes.get(name);
    if (shape == null) {
      throw new IllegalArgumentException("the shape `" + name + "` is not defined above its use");
    }
    return shape;
  }

  private static final class BuiltIn {
    static final SchemaTable TABLE =
        read(requireNonNull(SchemaTable.class.getResourceAsStream("policy-schema.txt")));
  }
}
