package dev.pratique.internal.classic.context;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.model.GlobalContextSpec;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.GlobalData;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Data that many rules share. The reply to its call is kept for the refresh interval, and fetched
 * again by the first evaluation after that: the engine has no thread of its own. Thread-safe.
 */
public final class GlobalContextEntry implements GlobalData {
  private static final int MOST_RETRIES = 10;

  private record Snapshot(JsonNode data, Instant taken, Map<String, JsonNode> projections) {}

  private final MemoKey<Snapshot> inEvaluation = MemoKey.unique();
  private final String name;
  private final GlobalContextSpec.@Nullable Resources resources;
  private final @Nullable CallTemplate call;
  private final Duration refreshInterval;
  private final int attempts;
  private final Map<String, Query> projections = new HashMap<>();
  private volatile @Nullable Snapshot latest;

  public GlobalContextEntry(GlobalContextSpec entry, TemplateCompiler templates) {
    PolicyChecks.check(entry);
    GlobalContextSpec.RepeatedCall repeated = entry.call().orElse(null);
    this.name = entry.metadata().name().text();
    this.resources = entry.resources().orElse(null);
    this.call = repeated == null ? null : new CallTemplate(repeated.request(), templates);
    this.refreshInterval = repeated == null ? Duration.ZERO : interval(repeated.refreshInterval());
    this.attempts =
        repeated == null ? 1 : Math.max(1, Math.min(MOST_RETRIES, repeated.retryLimit()));
    for (GlobalContextSpec.Projection projection : entry.projections()) {
      Field key = projection.name();
      if (projections.put(key.text(), templates.compileQuery(projection.jmesPath())) != null) {
        key.error(
            Code.DUPLICATE_NAME,
            "there is another projection named `" + key.text() + "`",
            "rename one of them");
      }
    }
  }

  private static Duration interval(Field field) {
    Long nanos = GoDuration.parse(field.textOr("10m"));
    if (nanos == null || nanos <= 0) {
      field.error(
          Code.INVALID_VALUE,
          "`" + field.text() + "` is not a positive duration",
          "write it like `30s` or `10m`");
      return Duration.ZERO;
    }
    return Duration.ofNanos(nanos);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public JsonNode read(String wanted, Environment environment) {
    Snapshot snapshot = environment.memo(inEvaluation, () -> current(environment));
    environment.noteValue(snapshot.data);
    if (wanted.equals(name)) {
      return snapshot.data;
    }
    String projection = wanted.substring(name.length() + 1);
    Query query = projections.get(projection);
    if (query == null) {
      throw new EvaluationException(
          "global context entry " + name + " has no projection " + projection);
    }
    JsonNode value = snapshot.projections.get(projection);
    if (value == null) {
      value = query.search(snapshot.data, Scope.empty(environment));
      snapshot.projections.put(projection, value);
    }
    return value;
  }

  private Snapshot current(Environment environment) {
    Instant now = environment.now();
    if (call == null) {
      return new Snapshot(
          list(requireNonNull(resources), environment), now, new ConcurrentHashMap<>());
    }
    Snapshot snapshot = latest;
    if (snapshot == null
        || Duration.between(snapshot.taken, now).abs().compareTo(refreshInterval) >= 0) {
      snapshot = new Snapshot(send(call, environment), now, new ConcurrentHashMap<>());
      latest = snapshot;
    }
    return snapshot;
  }

  private JsonNode send(CallTemplate call, Environment environment) {
    CallTemplate.Request request = call.render(Scope.empty(environment));
    for (int attempt = 1; ; attempt++) {
      try {
        // The entry refreshes on its own schedule, whichever request happens to be first.
        return request.send(environment.unboundedSources());
      } catch (EvaluationException e) {
        if (attempt == attempts) {
          throw e;
        }
      }
    }
  }

  private static JsonNode list(GlobalContextSpec.Resources resources, Environment environment) {
    String group = resources.group();
    String plural = resources.plural();
    String apiVersion = (group.isEmpty() ? "" : group + "/") + resources.version();
    List<JsonNode> items =
        environment
            .settings()
            .kinds()
            .byPlural(group, plural)
            .map(kind -> environment.sources().list(apiVersion, kind.kind(), resources.namespace()))
            .orElseThrow(
                () ->
                    new EvaluationException(
                        "the cluster serves no " + plural + " in " + apiVersion));
    return Json.array().addAll(items);
  }
}
