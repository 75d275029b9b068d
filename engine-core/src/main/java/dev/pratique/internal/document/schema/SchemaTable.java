package dev.pratique.internal.document.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The shapes of all kinds, from the table that {@code src/tools/policy-schema.py} makes. */
final class SchemaTable {
  private static final SchemaTable INSTANCE = new SchemaTable();

  private final Map<String, Shape> shapes = new HashMap<>();
  private final Map<String, Map<String, Shape>> kinds = new LinkedHashMap<>();

  private SchemaTable() {
    for (String line : text().split("\n", -1)) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        add(List.of(line.split("\t", -1)));
      }
    }
  }

  static Set<String> kinds() {
    return INSTANCE.kinds.keySet();
  }

  /** Returns the shape of a kind in each of its API versions; none if it is unknown. */
  static Map<String, Shape> versionsOf(String kind) {
    return INSTANCE.kinds.getOrDefault(kind, Map.of());
  }

  private static String text() {
    try (InputStream in = SchemaTable.class.getResourceAsStream("policy-schema.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(List<String> words) {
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
      case "map" -> new Shape.MapOf(named(details.get(0)));
      case "list" -> new Shape.ListOf(named(details.get(0)));
      case "string" -> new Shape.Text(details);
      case "boolean" -> Shape.Simple.BOOLEAN;
      case "integer" -> Shape.Simple.INTEGER;
      case "any" -> Shape.Simple.ANY;
      default -> throw new IllegalStateException("unknown type in the schema table: " + type);
    };
  }

  private Shape struct(List<String> declarations) {
    Map<String, Shape> fields = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (String declaration : declarations) {
      int equals = declaration.indexOf('=');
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
    return requireNonNull(shapes.get(name), name);
  }
}
