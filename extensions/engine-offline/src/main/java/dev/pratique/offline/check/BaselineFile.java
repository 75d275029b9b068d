package dev.pratique.offline.check;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads and writes a baseline: a YAML document for each file of resources, all in sorted order. */
final class BaselineFile {
  /** What a violation is, wherever it is written. */
  record Key(String resource, String policy, String rule, String at) {}

  /** One violation, and the file that it was in, relative to the baseline. */
  record Entry(String file, Key key) {}

  private static final String HEADER =
      "# Violations that are tolerated for now. Pratique removes each one when it is mended.\n";

  private BaselineFile() {}

  static List<Entry> read(Manifests file) {
    List<Diagnostic> problems = new ArrayList<>();
    List<Entry> entries = new ArrayList<>();
    for (Manifest manifest : file.read()) {
      Field document = StrictFields.only(Field.of(manifest, problems::add), "file", "violations");
      String source = StrictFields.requiredText(document, "file");
      for (Field written : StrictFields.elements(document.get("violations"))) {
        Field violation = StrictFields.only(written, "resource", "policy", "rule", "at");
        entries.add(
            new Entry(
                source,
                new Key(
                    StrictFields.requiredText(violation, "resource"),
                    StrictFields.requiredText(violation, "policy"),
                    StrictFields.text(violation.get("rule")),
                    StrictFields.requiredText(violation, "at"))));
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return entries;
  }

  static String text(Collection<Entry> entries) {
    Map<String, ArrayNode> byFile = new TreeMap<>();
    entries.stream()
        .sorted(
            Comparator.comparing(
                Entry::key,
                Comparator.comparing(Key::resource)
                    .thenComparing(Key::policy)
                    .thenComparing(Key::rule)
                    .thenComparing(Key::at)))
        .forEach(
            entry -> byFile.computeIfAbsent(entry.file, name -> Json.array()).add(tree(entry.key)));
    return byFile.entrySet().stream()
        .map(
            each ->
                Manifests.toYaml(
                    Json.object().put("file", each.getKey()).set("violations", each.getValue())))
        .collect(Collectors.joining("---\n", HEADER, ""));
  }

  static void write(Path file, Collection<Entry> entries) {
    try {
      // A write that is cut off must not leave half a baseline.
      Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
      Files.createDirectories(requireNonNull(target.getParent()));
      Path draft = target.resolveSibling("." + target.getFileName() + ".new");
      Files.move(Files.writeString(draft, text(entries)), target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode tree(Key key) {
    ObjectNode violation = Json.object().put("resource", key.resource).put("policy", key.policy);
    if (!key.rule.isEmpty()) {
      violation.put("rule", key.rule);
    }
    return violation.put("at", key.at);
  }
}
