package dev.pratique.kubernetes.internal.background.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.SecretText;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.report.Reports;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the Events on policies, exceptions and resources. No method waits. Thread-safe. */
public final class PolicyEvents implements AutoCloseable {
  private static final String ADMISSION = "kyverno-admission";
  private static final String PASSED = "Resource Passed";
  private static final String MUTATED = "Resource Mutated";
  private static final String NONE = "None";
  private static final JsonNode NOTHING = MissingNode.getInstance();

  /** The version in which Kyverno's Events refer to its newer kinds. */
  private static final String NEWER_KINDS = "policies.kyverno.io/v1beta1";

  private final BackgroundContext context;
  private final @Nullable EventWriter writer;
  private final Function<String, Optional<String>> configuration;

  /**
   * Makes the Events of one replica.
   *
   * @param configuration gives the current values of Kyverno's ConfigMap
   */
  public PolicyEvents(
      BackgroundContext context, boolean on, Function<String, Optional<String>> configuration) {
    this.context = context;
    this.writer = on ? new EventWriter(context) : null;
    this.configuration = configuration;
  }

  public boolean areOn() {
    return writer != null;
  }

  /** Tells of the results of an admission call. */
  public void admitted(Request request, List<RuleResult> results, boolean blocked) {
    boolean successes = wantsSuccesses() && !blocked;
    if (!areOn() || (!successes && results.stream().allMatch(PolicyEvents::isUneventful))) {
      return;
    }
    ObjectNode resource = Reports.reference(request);
    if (isNamespace(resource)) {
      resource.remove("namespace");
    }
    Map<Policy, String> passed = new LinkedHashMap<>();
    Set<Policy> failed = new HashSet<>();
    for (RuleResult result : results) {
      if (!result.exceptions().isEmpty() && !Results.failed(result)) {
        if (!blocked) {
          excused(result, resource);
        }
      } else if (RuleRoles.changesOthers(result.rule())) {
        // These are told of when they run.
      } else if (Results.failed(result)) {
        failed.add(result.policy());
        String status = result.status().name().toLowerCase(Locale.ROOT);
        violated(
            result.rule(),
            resource,
            status,
            SecretText.messageOf(result, resource),
            ADMISSION,
            blocked);
      } else if (result.status() == Status.PASS && RuleRoles.checks(result.rule())) {
        passed.put(result.policy(), PASSED);
      } else if (result.patchedResource().isPresent()) {
        passed.put(result.policy(), MUTATED);
      }
    }
    passed.forEach(
        (policy, action) -> {
          if (successes && !failed.contains(policy)) {
            String outcome = action.equals(PASSED) ? ": pass" : " is successfully mutated";
            applied(reference(policy), resource, action, ADMISSION, title(resource) + outcome);
          }
        });
  }

  private static boolean isUneventful(RuleResult result) {
    return !Results.failed(result) && result.exceptions().isEmpty();
  }

  /** Tells of a violation that a scan has newly found. */
  public void found(Rule rule, JsonNode resource, String status, String message) {
    violated(rule, reference(resource), status, message, "kyverno-scan", false);
  }

  private void violated(
      Rule rule, JsonNode resource, String status, String detail, String source, boolean blocked) {
    String onPolicy =
        "%s: [%s] %s%s%s"
            .formatted(
                title(resource),
                rule.name(),
                status,
                blocked ? " (blocked)" : "",
                detail.isEmpty() ? "" : "; " + detail);
    String action = blocked ? "Resource Blocked" : PASSED;
    add(reference(rule.policy()), resource, Event.Reason.VIOLATION, action, source, onPolicy);
    if (!blocked) {
      String onResource = "policy " + title(rule) + " " + status + ": " + detail;
      add(resource, NOTHING, Event.Reason.VIOLATION, PASSED, source, onResource);
    }
  }

  private void excused(RuleResult result, JsonNode resource) {
    String skipped = "resource " + path(resource) + " was skipped from ";
    for (Manifest document : result.exceptionDocuments()) {
      JsonNode exception = reference(document.tree());
      String name = exception.path("namespace").asText() + "/" + exception.path("name").asText();
      String onPolicy =
          skipped + "rule " + result.rule().name() + " due to policy exception " + name;
      add(reference(result.policy()), resource, Event.Reason.SKIPPED, PASSED, ADMISSION, onPolicy);
      if (exception.has("uid")) {
        String onException = skipped + "policy rule " + title(result.rule());
        add(exception, resource, Event.Reason.SKIPPED, PASSED, ADMISSION, onException);
      }
    }
  }

  /** Tells of the run of a generate or mutate-existing rule. */
  public void ran(RuleRun run) {
    Rule rule = run.rule();
    boolean generates = rule.type() == Rule.Type.GENERATE;
    String source = generates ? "kyverno-generate" : "kyverno-mutate";
    JsonNode policy = reference(rule.policy());
    JsonNode trigger = reference(run.trigger().resource());
    run.problem()
        .or(
            () ->
                run.results().stream()
                    .filter(Results::failed)
                    .map(it -> SecretText.messageOf(it, trigger))
                    .findAny())
        .map(problem -> "policy " + title(rule) + " error: " + problem)
        .ifPresent(message -> add(policy, trigger, Event.Reason.ERROR, NONE, source, message));
    for (JsonNode written : run.written()) {
      JsonNode target = reference(written);
      if (generates) {
        applied(policy, target, "Resource Generated", source, "resource generated");
        String message =
            "Created %s %s as a result of applying policy %s"
                .formatted(target.path("kind").asText(), target.path("name").asText(), title(rule));
        applied(target, NOTHING, NONE, source, message);
      } else {
        applied(policy, target, MUTATED, source, "resource mutated");
      }
    }
  }

  /** Tells of a deletion by a cleanup rule, or with a problem of why there was none. */
  public void cleanedUp(Rule rule, JsonNode resource, @Nullable String problem) {
    JsonNode policy = reference(rule.policy());
    JsonNode target = reference(resource);
    String source = "kyverno-cleanup";
    if (problem == null) {
      String message = "successfully cleaned up the target resource " + path(target);
      applied(policy, target, "Resource Cleaned Up", source, message);
    } else {
      String message = "failed to clean up the target resource " + path(target) + ": " + problem;
      add(policy, target, Event.Reason.ERROR, NONE, source, message);
    }
  }

  private boolean wantsSuccesses() {
    return configuration.apply("generateSuccessEvents").map(Boolean::parseBoolean).orElse(false);
  }

  private void applied(
      JsonNode subject, JsonNode related, String action, String source, String message) {
    String actions = configuration.apply("successEventActions").orElse("");
    if (wantsSuccesses()
        && (actions.isBlank()
            || Stream.of(actions.split(",", -1)).map(String::strip).anyMatch(action::equals))) {
      add(subject, related, Event.Reason.APPLIED, action, source, message);
    }
  }

  private void add(
      JsonNode subject,
      JsonNode related,
      Event.Reason reason,
      String action,
      String source,
      String message) {
    if (writer != null && subject.has("name")) {
      // Each attempt at a denied creation has a new uid, and would be an Event of its own.
      JsonNode other = related instanceof ObjectNode it ? it.deepCopy().without("uid") : related;
      writer.add(new Event(subject, other, reason, action, source, message));
    }
  }

  /** Returns nothing for a policy from a file, since an Event needs a stored object. */
  private JsonNode reference(Policy policy) {
    if (policy.uid().isEmpty()) {
      return NOTHING;
    }
    boolean isNewer =
        NEWER_KINDS.startsWith(PolicyId.of(policy).group() + "/")
            && context.catalog().find(NEWER_KINDS, policy.kind()).isPresent();
    String apiVersion = isNewer ? NEWER_KINDS : policy.apiVersion();
    Ref ref = new Ref(apiVersion, policy.kind(), policy.namespace().orElse(""), policy.name());
    return reference(ref, policy.uid());
  }

  private static JsonNode reference(JsonNode resource) {
    return reference(Ref.of(resource), Trees.uid(resource));
  }

  private static JsonNode reference(Ref ref, String uid) {
    ObjectNode reference = ((ObjectNode) Trees.of(ref)).put("uid", uid);
    reference.properties().removeIf(field -> field.getValue().asText().isEmpty());
    return reference;
  }

  private static boolean isNamespace(JsonNode reference) {
    return reference.path("kind").asText().equals("Namespace");
  }

  private static String title(Rule rule) {
    return rule.policy().name() + "/" + rule.name();
  }

  private static String title(JsonNode reference) {
    return path(reference).replaceFirst("/", " ");
  }

  private static String path(JsonNode reference) {
    return Stream.of("kind", "namespace", "name")
        .filter(reference::has)
        .map(field -> reference.path(field).asText())
        .collect(Collectors.joining("/"));
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }
}
