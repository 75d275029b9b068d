package dev.pratique.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a {@link Converter} made of some policies. Immutable, as long as no tree is changed. */
@Incubating
public final class Conversion {
  private final List<PolicyConversion> policies;
  private final List<JsonNode> exceptions;
  private final Map<String, String> files;
  private final List<String> remarks;

  Conversion(
      List<PolicyConversion> policies,
      List<JsonNode> exceptions,
      Map<String, String> files,
      List<String> remarks) {
    this.policies = policies;
    this.exceptions = exceptions;
    this.files = files;
    this.remarks = remarks;
  }

  /** Returns the new policies and exceptions, of the group {@code policies.kyverno.io}. */
  public List<JsonNode> converted() {
    return policies.stream().flatMap(each -> each.documents.stream()).toList();
  }

  /**
   * Returns the classic policies with the rules that were left out, and the exceptions they need.
   */
  public List<JsonNode> remaining() {
    return Stream.concat(
            policies.stream().flatMap(each -> each.remaining.stream()), exceptions.stream())
        .toList();
  }

  /** Returns the rules that were not converted. */
  public List<LeftOutRule> leftOut() {
    return policies.stream().flatMap(each -> each.leftOut.stream()).toList();
  }

  /** Returns how many rules were converted. A cleanup policy counts as one. */
  public int convertedRules() {
    return policies.stream().mapToInt(each -> each.tried.size()).sum();
  }

  /** Returns how many requests the converted rules were checked on, all told. */
  public int checkedRequests() {
    return policies.stream()
        .flatMap(each -> each.tried.values().stream())
        .mapToInt(Map::size)
        .sum();
  }

  /** Returns where the new kinds behave otherwise, each with the rules that it concerns. */
  public Map<String, List<String>> notes() {
    Map<String, List<String>> notes = new LinkedHashMap<>();
    for (PolicyConversion policy : policies) {
      String name = policy.source().tree().at("/metadata/name").asText();
      policy.notes.forEach(
          (rule, own) ->
              own.forEach(
                  note ->
                      notes
                          .computeIfAbsent(note, unseen -> new ArrayList<>())
                          .add(rule.isEmpty() ? name : name + "/" + rule)));
    }
    remarks.forEach(remark -> notes.put(remark, List.of()));
    return notes;
  }

  /**
   * Returns the result as YAML, by file name. For a classic policy there are {@code NAME.yaml},
   * {@code NAME.exceptions.yaml} and, with what remains of it, {@code NAME.classic.yaml}. Suites,
   * if they were asked for, are under {@code tests/}.
   */
  public Map<String, String> files() {
    return Collections.unmodifiableMap(files);
  }
}
