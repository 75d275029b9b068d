package dev.pratique.convert.internal.suite;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.convert.internal.policy.Documents;
import dev.pratique.convert.internal.policy.Output;
import dev.pratique.internal.value.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Rewrites a suite for the converted policies, and copies the files that it names.
 *
 * <p>A CEL policy has one result for all its rules, and passes some resources that a rule skipped.
 * So the new suite is run, and an expectation is adjusted where that explains a failure.
 */
public final class ConvertedSuite {
  private static final List<String> FILE_FIELDS =
      List.of(
          "resources",
          "variables",
          "userinfo",
          "context",
          "targetResources",
          "paramResources",
          "clusterResources",
          "jsonPayload",
          "jsonPayloads");
  private static final List<String> FILE_FIELDS_OF_RESULTS =
      List.of(
          "patchedResource",
          "patchedResources",
          "generatedResource",
          "generatedResources",
          "cloneSourceResource");

  /** A classic policy, what it has become, and the files that hold that. */
  public record Source(String name, List<JsonNode> documents, List<String> files) {}

  /** What is expected of one policy and resource; the first result is the one to try. */
  private record Expectation(ObjectNode subject, Deque<String> results) {}

  private final Manifest source;
  private final Path folder;
  private final Map<Path, List<Source>> converted;
  private final Map<String, String> policyFiles;
  private final Limits limits;
  private final Consumer<String> remarks;
  private final Map<Path, String> copies = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>(Set.of(TestFormat.FILE));

  /** Takes the converted policies by the file that they came from, and the files of the output. */
  public ConvertedSuite(
      Manifest source,
      Map<Path, List<Source>> converted,
      Map<String, String> policyFiles,
      Limits limits,
      Consumer<String> remarks) {
    this.source = source;
    this.folder = requireNonNull(fileOf(source).getParent());
    this.converted = converted;
    this.policyFiles = policyFiles;
    this.limits = limits;
    this.remarks = remarks;
  }

  public static Path fileOf(Manifest document) {
    return Path.of(document.position().file().replaceAll("[<>]", "")).toAbsolutePath().normalize();
  }

  /** Returns the files of the suite by name; none if it tests no converted policy. */
  public Map<String, String> files() {
    ObjectNode suite = source.tree().deepCopy();
    List<Source> sources = new ArrayList<>();
    Set<String> policies = new LinkedHashSet<>();
    for (String written : Json.texts(suite.path("policies"))) {
      Path path = folder.resolve(written).normalize();
      List<Source> found =
          converted.entrySet().stream()
              .filter(each -> each.getKey().startsWith(path))
              .flatMap(each -> each.getValue().stream())
              .toList();
      sources.addAll(found);
      policies.addAll(
          found.isEmpty()
              ? List.of(copy(written))
              : found.stream()
                  .flatMap(each -> each.files.stream())
                  .map(file -> TestFormat.UP + file)
                  .toList());
    }
    if (sources.stream().allMatch(each -> each.documents.isEmpty())) {
      remarks.accept(
          "The suite at "
              + source.position()
              + " tests no policy that was converted, and is left as it is.");
      return Map.of();
    }
    List<String> exceptions =
        new ArrayList<>(
            policies.stream().filter(file -> file.endsWith(".exceptions.yaml")).toList());
    suite.set(
        "policies",
        Json.array(policies.stream().filter(file -> !exceptions.contains(file)).toList()));
    if (policyFiles.containsKey(Output.CLASSIC_EXCEPTIONS)) {
      exceptions.add(TestFormat.UP + Output.CLASSIC_EXCEPTIONS);
    }
    if (!suite.path("exceptions").isEmpty()) {
      suite.set("exceptions", Json.array(exceptions));
    }
    copyFiles(suite, FILE_FIELDS);
    List<Expectation> expectations = expectations(suite.path("results"), sources);
    try {
      return settled(suite, expectations);
    } catch (IOException e) {
      remarks.accept(
          "The suite at "
              + source.position()
              + " is not converted, since a file cannot be read: "
              + e.getMessage());
      return Map.of();
    }
  }

  private void copyFiles(ObjectNode owner, List<String> fields) {
    for (String field : fields) {
      JsonNode value = owner.path(field);
      if (value.isArray()) {
        owner.set(field, Json.array(Json.texts(value).stream().map(this::copy).toList()));
      } else if (!value.asText().isEmpty()) {
        owner.put(field, copy(value.asText()));
      }
    }
  }

  private String copy(String written) {
    Path path = folder.resolve(written).normalize();
    String name = String.valueOf(path.getFileName());
    return copies.computeIfAbsent(
        path, unseen -> names.add(name) ? name : Output.unique("other", names) + "-" + name);
  }

  private List<Expectation> expectations(JsonNode results, List<Source> sources) {
    Map<ObjectNode, Map<String, String>> byRule = new LinkedHashMap<>();
    Map<ObjectNode, JsonNode> policies = new HashMap<>();
    List<Expectation> expectations = new ArrayList<>();
    for (JsonNode written : results) {
      ObjectNode result = written.deepCopy();
      copyFiles(result, FILE_FIELDS_OF_RESULTS);
      String rule = Json.text(result, "rule").replaceFirst("^autogen-(cronjob-)?", "");
      String expected = result.path("result").asText(result.path("status").asText());
      result.remove(List.of("result", "status"));
      List<JsonNode> successors = successors(Json.text(result, "policy"), rule, sources);
      if (successors.isEmpty()) {
        expectations.add(new Expectation(result, new ArrayDeque<>(List.of(expected))));
      }
      for (JsonNode policy : successors) {
        for (ObjectNode subject :
            forEachResource(
                TestFormat.expectation(policy)
                    .setAll(result.deepCopy().remove(List.of("policy", "rule"))))) {
          byRule.computeIfAbsent(subject, unseen -> new HashMap<>()).put(rule, expected);
          policies.put(subject, policy);
        }
      }
    }
    byRule.forEach(
        (subject, expected) ->
            expectations.add(
                new Expectation(
                    subject, candidates(expected, requireNonNull(policies.get(subject))))));
    return expectations;
  }

  private static List<JsonNode> successors(String policy, String rule, List<Source> sources) {
    return sources.stream()
        .filter(each -> each.name.equals(policy) || each.name.endsWith("/" + policy))
        .flatMap(each -> each.documents.stream())
        .filter(
            each ->
                TestFormat.isPolicy(each)
                    && (rulesOf(each).isEmpty()
                        || rulesOf(each).stream().anyMatch(own -> isRule(own, rule))))
        .toList();
  }

  /** Kyverno cuts the name of a generated rule short. */
  private static boolean isRule(String own, String named) {
    return own.equals(named) || (named.length() >= 47 && own.startsWith(named));
  }

  private static List<String> rulesOf(JsonNode policy) {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToList(Json.text(policy.at("/metadata/annotations"), Documents.SOURCE_RULES));
  }

  private static List<ObjectNode> forEachResource(ObjectNode result) {
    List<String> resources = Json.texts(result.path("resources"));
    return resources.isEmpty()
        ? List.of(result)
        : resources.stream()
            .map(name -> result.deepCopy().<ObjectNode>set("resources", Json.array(List.of(name))))
            .toList();
  }

  /** Returns the results that the old expectations allow. The empty one stands for none at all. */
  private static Deque<String> candidates(Map<String, String> expected, JsonNode policy) {
    Collection<String> results = expected.values();
    if (results.stream().anyMatch(each -> each.matches("fail|warn|error"))) {
      return new ArrayDeque<>(
          results.contains("fail") ? List.of("fail", "error") : List.of("error", "fail", "warn"));
    }
    Deque<String> allowed =
        new ArrayDeque<>(
            results.contains("pass") ? List.of("pass", "skip") : List.of("skip", "pass"));
    if (expected.size() < rulesOf(policy).size()) {
      allowed.add("fail");
    }
    if (!results.contains("pass")) {
      allowed.add("");
    }
    return allowed;
  }

  private Map<String, String> settled(ObjectNode suite, List<Expectation> expectations)
      throws IOException {
    Map<String, String> files = new LinkedHashMap<>();
    for (Map.Entry<Path, String> copy : copies.entrySet()) {
      try (Stream<Path> found = Files.walk(copy.getKey())) {
        for (Path file : found.filter(Files::isRegularFile).sorted().toList()) {
          files.put(
              copy.getValue()
                  + (file.equals(copy.getKey()) ? "" : "/" + copy.getKey().relativize(file)),
              Files.readString(file));
        }
      }
    }
    List<String> first = expectations.stream().map(each -> each.results.element()).toList();
    Set<Expectation> unexplained = Collections.newSetFromMap(new IdentityHashMap<>());
    for (boolean isSettled = false; !isSettled; ) {
      List<Expectation> stated =
          expectations.stream()
              .filter(each -> !each.results.element().isEmpty() && !unexplained.contains(each))
              .toList();
      ArrayNode results = suite.putArray("results");
      stated.forEach(
          each -> results.add(each.subject.deepCopy().put("result", each.results.element())));
      Set<Integer> failed =
          stated.isEmpty() ? Set.of() : SuiteTrial.failures(suite, files, policyFiles, limits);
      isSettled = failed.isEmpty();
      for (int index : failed) {
        Expectation each = stated.get(index);
        each.results.remove();
        if (each.results.isEmpty()) {
          unexplained.add(each);
          each.results.add(
              first.get(
                  Iterables.indexOf(expectations, other -> other.subject.equals(each.subject))));
        }
      }
    }
    if (!unexplained.isEmpty()) {
      remarks.accept(
          unexplained.size()
              + " of the expectations of the suite at "
              + source.position()
              + " fail after the conversion; `pratique test` says why. A CEL policy takes no variables from a values file.");
    }
    suite.set("results", grouped(expectations));
    files.put(TestFormat.FILE, Output.yaml(suite));
    return files;
  }

  /** Joins the expectations that differ only in their resource. */
  private static ArrayNode grouped(List<Expectation> expectations) {
    Map<JsonNode, ObjectNode> groups = new LinkedHashMap<>();
    for (Expectation each : expectations) {
      ObjectNode result = each.subject.deepCopy().put("result", each.results.element());
      if (!each.results.element().isEmpty()) {
        ObjectNode known = groups.putIfAbsent(result.deepCopy().without("resources"), result);
        if (known != null) {
          result.path("resources").forEach(known.withArray("resources")::add);
        }
      }
    }
    return Json.array().addAll(groups.values());
  }
}
