package dev.pratique.internal.evaluation.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Explanation;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.patch.JsonDiff;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Decision}. Texts and the patch are worked out when they are
 * asked for.
 */
public final class Verdict implements Decision {
  private final Request request;
  private final List<StagedResult> results;
  private final JsonNode patched;
  private final @Nullable Explanation explanation;

  public Verdict(
      Request request,
      List<StagedResult> results,
      JsonNode patched,
      @Nullable Explanation explanation) {
    this.request = request;
    this.results = results;
    this.patched = patched;
    this.explanation = explanation;
  }

  @Override
  public Request request() {
    return request;
  }

  @Override
  public boolean allowed() {
    for (StagedResult result : results) {
      if (result.denies()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Optional<String> denialMessage() {
    return results.stream()
        .filter(StagedResult::denies)
        .findFirst()
        .map(first -> Denial.message(request, results, first));
  }

  @Override
  public List<RuleResult> results() {
    return Collections.unmodifiableList(results);
  }

  @Override
  public List<String> warnings() {
    return allowed() ? Warnings.of(results) : List.of();
  }

  @Override
  public Map<String, String> auditAnnotations() {
    Map<String, String> annotations = new LinkedHashMap<>();
    results.forEach(result -> annotations.putAll(result.outcome().auditAnnotations()));
    return Collections.unmodifiableMap(annotations);
  }

  @Override
  public JsonNode patchedResource() {
    return patched;
  }

  @Override
  public JsonNode patch() {
    return JsonDiff.between(request.resource(), patched);
  }

  @Override
  public Optional<Explanation> explanation() {
    return Optional.ofNullable(explanation);
  }

  @Override
  public String toString() {
    return results.stream()
        .map(result -> "\n  " + result)
        .collect(Collectors.joining("", request + (allowed() ? ": allowed" : ": denied"), ""));
  }
}
