package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.pratique.Incubating;
import dev.pratique.Manifests;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.text.Descriptions;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A PolicyException for each failure, as YAML. Each excuses one resource from one rule, and for Pod
 * Security only from the controls that it breaks. A failure that no exception can excuse by itself
 * gets a comment instead. One instance serves one run.
 */
@Incubating
public final class GeneratedExceptions implements CheckOutput {
  private static final int LONGEST_NAME = 240;

  private final ReportStream out;
  private final Duration lifetime;
  private final Map<String, JsonNode> specsByName = new HashMap<>();

  private GeneratedExceptions(OutputStream out, Duration lifetime) {
    this.out = new ReportStream(out);
    this.lifetime = lifetime;
  }

  /**
   * Returns exceptions that are written to a stream, which is flushed and not closed.
   *
   * @param lifetime how long a cluster keeps each; zero for ever
   */
  public static GeneratedExceptions to(OutputStream out, Duration lifetime) {
    return new GeneratedExceptions(out, requireNonNull(lifetime));
  }

  @Override
  public boolean showsViolations() {
    return true;
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    List<RuleResult> failures =
        resource.findings().stream()
            .filter(Finding::isProblem)
            .map(Finding::result)
            .filter(
                result ->
                    result.status() != Status.ERROR && result.rule().type() != Rule.Type.CLEANUP)
            .toList();
    return () -> failures.forEach(failure -> write(resource, failure));
  }

  private void write(CheckedResource resource, RuleResult failure) {
    ObjectNode spec = ExceptionSpecs.excusing(resource, failure);
    if (spec == null) {
      out.write(
          "# "
              + Printable.line(
                  "no exception can excuse just "
                      + resource.title()
                      + " from "
                      + Descriptions.name(failure.rule()))
              + "\n");
      return;
    }
    Request request = resource.request();
    String name =
        name(failure.policy().name(), failure.rule().name(), request.namespace(), request.name());
    // Several kinds may have one name.
    if (!specsByName.getOrDefault(name, spec).equals(spec)) {
      name +=
          "-"
              + Hashing.sha256()
                  .hashString(JsonText.write(spec), UTF_8)
                  .toString()
                  .substring(0, 12);
    }
    if (specsByName.putIfAbsent(name, spec) == null) {
      out.write("---\n" + Manifests.toYaml(document(failure.policy(), name, spec)));
    }
  }

  private JsonNode document(Policy policy, String name, JsonNode spec) {
    ObjectNode exception =
        Json.object()
            .put(
                "apiVersion",
                ExceptionSpecs.isClassic(policy) ? "kyverno.io/v2" : "policies.kyverno.io/v1beta1")
            .put("kind", "PolicyException");
    ObjectNode metadata = exception.putObject("metadata").put("name", name);
    if (!lifetime.isZero()) {
      metadata
          .putObject("labels")
          .put(
              "cleanup.kyverno.io/ttl",
              lifetime.toHours()
                  + "h"
                  + lifetime.toMinutesPart()
                  + "m"
                  + lifetime.toSecondsPart()
                  + "s");
    }
    return exception.set("spec", spec);
  }

  private static String name(String... parts) {
    String name = String.join("-", parts).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    return CharMatcher.is('-').trimFrom(name.substring(0, Math.min(name.length(), LONGEST_NAME)));
  }

  @Override
  public void end(CheckSummary summary) {
    out.end("");
  }
}
