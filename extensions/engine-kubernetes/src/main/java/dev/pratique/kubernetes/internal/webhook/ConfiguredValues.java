package dev.pratique.kubernetes.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.pratique.RequestExclusions;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What Kyverno's configuration ConfigMap says at one moment. Immutable.
 *
 * <p>A value that cannot be read leaves the one before it in force, so that a slip of the pen
 * neither opens nor closes anything.
 */
public final class ConfiguredValues {
  public static final ConfiguredValues NONE = new ConfiguredValues(Map.of());

  private static final Logger LOG = System.getLogger(ConfiguredValues.class.getName());
  private static final String FILTERS = "resourceFilters";
  private static final String SELECTORS = "webhooks";
  private static final String CONDITIONS = "matchConditions";
  private static final String LABELS = "webhookLabels";
  private static final String ANNOTATIONS = "webhookAnnotations";
  private static final String REGISTRY = "defaultRegistry";

  private final Map<String, String> data;

  private ConfiguredValues(Map<String, String> data) {
    this.data = Map.copyOf(data);
  }

  /** Returns the values of a new version of the ConfigMap. */
  public ConfiguredValues updatedBy(JsonNode configMap) {
    Map<String, String> next = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : configMap.path("data").properties()) {
      String key = entry.getKey();
      try {
        check(key, entry.getValue().asText());
        next.put(key, entry.getValue().asText());
      } catch (IllegalArgumentException | UncheckedIOException e) {
        LOG.log(
            Level.ERROR,
            "{0}: `{1}` is not taken over: {2}",
            Ref.of(configMap),
            key,
            e.getMessage());
        get(key).ifPresent(earlier -> next.put(key, earlier));
      }
    }
    return new ConfiguredValues(next);
  }

  private static void check(String key, String value) {
    switch (key) {
      case FILTERS -> RequestExclusions.none().withResourceFilters(value);
      case SELECTORS -> require(json(value), JsonNode::isContainerNode, "a JSON object");
      case CONDITIONS -> require(json(value), JsonNode::isArray, "a JSON list");
      case LABELS, ANNOTATIONS -> require(json(value), JsonNode::isObject, "a JSON object");
      case REGISTRY -> {
        if (!value.strip().matches("([\\w.-]+(:\\d+)?)?")) {
          throw new IllegalArgumentException("it has to be a host name");
        }
      }
      case "enableDefaultRegistryMutation" -> {
        if (!Set.of("true", "t", "1").contains(value.strip().toLowerCase(Locale.ROOT))) {
          throw new IllegalArgumentException(
              "only `true` is supported, so policies see the default registry on an image that names none");
        }
      }
      default -> {}
    }
  }

  private static void require(JsonNode value, Predicate<JsonNode> isRight, String what) {
    if (!Json.isAbsent(value) && !isRight.test(value)) {
      throw new IllegalArgumentException("it has to be " + what);
    }
  }

  private static JsonNode json(String text) {
    return Trees.parse(text.getBytes(UTF_8));
  }

  private JsonNode jsonAt(String key) {
    return json(data.getOrDefault(key, ""));
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(data.get(key));
  }

  public Optional<String> resourceFilters() {
    return get(FILTERS);
  }

  public Optional<String> defaultRegistry() {
    return get(REGISTRY).map(String::strip).filter(host -> !host.isEmpty());
  }

  /** Returns a list that is written with commas, such as {@code excludeGroups}. */
  public Optional<List<String>> names(String key) {
    return get(key).map(Splitter.on(',').trimResults().omitEmptyStrings()::splitToList);
  }

  public JsonNode matchConditions() {
    return jsonAt(CONDITIONS);
  }

  public WebhookScope scope(Set<String> excludedNamespaces) {
    JsonNode written = jsonAt(SELECTORS);
    // Before Kyverno 1.13 this was a list, of which only the first entry counted.
    JsonNode selectors = written.isArray() ? written.path(0) : written;
    return new WebhookScope(
        excludedNamespaces,
        selectors.path("namespaceSelector"),
        selectors.path("objectSelector"),
        matchConditions(),
        jsonAt(LABELS),
        jsonAt(ANNOTATIONS));
  }
}
