package dev.pratique.internal.patch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pratique.internal.value.kind.KindCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The generated {@code merge-schema.txt}, which is read when the first merge needs it. */
final class MergeSchemaTable {
  static final MergeSchemaTable INSTANCE = new MergeSchemaTable(read());

  private record Version(String apiVersion, MergeSchema schema) {}

  private final Map<String, List<Version>> kinds = new HashMap<>();
  private final Map<String, Map<String, MergeSchema>> types = new HashMap<>();

  private MergeSchemaTable(String table) {
    Map<String, MergeSchema> current = new HashMap<>();
    for (String line : table.split("\n", -1)) {
      List<String> words = List.of(line.strip().split(" ", -1));
      switch (words.get(0)) {
        case "kind" -> {
          MergeSchema schema = new MergeSchema(fieldsOf(words.get(3)), Set.of(), List.of());
          kinds
              .computeIfAbsent(words.get(2), unused -> new ArrayList<>(1))
              .add(new Version(words.get(1), schema));
        }
        case "type" -> current = fieldsOf(words.get(1));
        case "field" ->
            current.put(
                words.get(1).intern(),
                new MergeSchema(
                    fieldsOf(words.get(2)),
                    Set.of(words.get(3).split(",", -1)),
                    words.stream().skip(4).map(String::intern).toList()));
        default -> {}
      }
    }
  }

  MergeSchema find(String apiVersion, String kind) {
    List<Version> versions = kinds.getOrDefault(kind, List.of());
    for (Version version : versions) {
      if (version.apiVersion.equals(apiVersion)) {
        return version.schema;
      }
    }
    for (Version version : versions) {
      if (!apiVersion.isEmpty()
          && KindCatalog.groupOf(version.apiVersion).equals(KindCatalog.groupOf(apiVersion))) {
        return version.schema;
      }
    }
    return MergeSchema.NONE;
  }

  private Map<String, MergeSchema> fieldsOf(String type) {
    return types.computeIfAbsent(type, unused -> new HashMap<>());
  }

  private static String read() {
    try (InputStream in = MergeSchemaTable.class.getResourceAsStream("merge-schema.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
