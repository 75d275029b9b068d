package dev.pratique.kubernetes.internal.background;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.MalformedReviewException;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.LiveConfiguration;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.Reconcilers;
import dev.pratique.kubernetes.Running;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The reconcilers of one replica, on a {@link FakeApiServer} and a clock that can be put forward.
 */
public final class TestController implements AutoCloseable {
  public final FakeApiServer server = new FakeApiServer();
  public final Resources resources;
  public final StateStore state;

  private final AtomicLong skippedSeconds = new AtomicLong();
  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return Instant.now().plusSeconds(skippedSeconds.get());
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          throw new UnsupportedOperationException();
        }
      };
  private final Cluster cluster;
  private final LiveConfiguration configuration;
  private final PolicyWatcher policies;
  private final Reconcilers reconcilers;
  private final AdmissionWebhook webhook;
  private Running leader;

  public TestController() {
    Stream.of(
            ApiResource.namespaced("v1", "Event", "events"),
            ApiResource.clusterScoped(
                "policies.kyverno.io/v1", "GeneratingPolicy", "generatingpolicies"),
            ApiResource.namespaced("v1", "ResourceQuota", "resourcequotas"),
            ApiResource.namespaced("kyverno.io/v2", "CleanupPolicy", "cleanuppolicies"),
            ApiResource.clusterScoped(
                "kyverno.io/v2", "ClusterCleanupPolicy", "clustercleanuppolicies"))
        .forEach(server::alsoServe);
    resources = server.connect().resources();
    state = new StateStore(resources, "pratique");
    cluster = Cluster.open(server.client());
    configuration = LiveConfiguration.watch(cluster, "pratique", "kyverno");
    policies = PolicyWatcher.ofCluster(cluster, PolicyEngine.builder().sources(cluster).build());
    reconcilers =
        Reconcilers.builder(
                cluster,
                policies,
                Exclusions.forControllerIn("pratique")
                    .withNamespaces(List.of("excluded"))
                    .following(configuration))
            .clock(clock)
            .build();
    webhook = AdmissionWebhook.builder(policies::current).excludeUsers(List.of("trusted")).build();
    Eventually.holds("loading", () -> policies.isLoaded() && configuration.isLoaded());
    store("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
  }

  /** Becomes the leader, with nothing in memory from an earlier term. */
  public TestController lead() {
    leader = reconcilers.start();
    settle();
    return this;
  }

  public void resign() {
    leader.close();
    leader = null;
  }

  public void skip(Duration time) {
    skippedSeconds.addAndGet(time.toSeconds());
  }

  public Instant now() {
    return clock.instant();
  }

  /** Waits until the server has been left alone for longer than any short pause in the work. */
  public void settle() {
    for (long seen = -1; seen != busyRequests(); Threads.pause(Duration.ofMillis(350))) {
      seen = busyRequests();
    }
  }

  private long busyRequests() {
    return server.requests().stream().filter(it -> !it.matches("GET /(apis?|readyz)")).count();
  }

  /**
   * Stores a ClusterPolicy with one rule {@code r}, on ConfigMaps labelled {@code role: trigger}.
   */
  public Ref rule(String body) {
    return policy(
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          rules: [{name: r, match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {role: trigger}}}}]}, %s}]
        """
            .formatted(body));
  }

  /** Creates or replaces a policy, and waits until it is in force and no longer new. */
  public Ref policy(String document) {
    Ref ref = policyAtOnce(document);
    if (leader != null) {
      settle();
    }
    skip(Duration.ofSeconds(2));
    return ref;
  }

  public Ref policyAtOnce(String document) {
    PolicySet before = policies.current();
    Ref ref = Ref.of(yaml(document));
    if (has(ref)) {
      edit(ref, stored -> stored.set("spec", yaml(document).path("spec")));
    } else {
      store(document);
    }
    Eventually.holds("the policy", () -> !policies.current().equals(before));
    assertThat(policies.refused()).isEmpty();
    return ref;
  }

  public void removePolicy(Ref policy) {
    PolicySet before = policies.current();
    resources.delete(policy);
    Eventually.holds("the policy to go", () -> !policies.current().equals(before));
  }

  public static String configMapWith(String name, String labels) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: %s, labels: {%s}}, data: {key: v}}"
        .formatted(name, labels);
  }

  public static Ref configMap(String name) {
    return new Ref("v1", "ConfigMap", "shop", name);
  }

  public JsonNode get(Ref ref) {
    return resources.find(ref).orElse(MissingNode.getInstance());
  }

  public boolean has(Ref ref) {
    return resources.find(ref).isPresent();
  }

  public List<JsonNode> list(ApiResource kind, String labels) {
    List<JsonNode> found = new ArrayList<>();
    resources.forEach(kind, "", labels, found::add);
    return found;
  }

  /** Returns the contents of the state Secrets of a type. */
  public List<JsonNode> stored(String type) {
    List<JsonNode> found = new ArrayList<>();
    state.forEach(type, found::add);
    return found;
  }

  /** Creates a resource of which no webhook hears. */
  public JsonNode store(String document) {
    ObjectNode resource = written(yaml(document).deepCopy());
    Trees.child(resource, "metadata").putIfAbsent("creationTimestamp", time());
    return resources.create(resource);
  }

  /** Updates a resource, of which no webhook hears. */
  public JsonNode edit(Ref ref, Consumer<ObjectNode> change) {
    ObjectNode stored = (ObjectNode) get(ref);
    change.accept(stored);
    return resources.replace(written(stored));
  }

  private ObjectNode written(ObjectNode resource) {
    Trees.child(resource, "metadata")
        .putArray("managedFields")
        .addObject()
        .put("manager", "test")
        .set("time", time());
    return resource;
  }

  private JsonNode time() {
    return TextNode.valueOf(now().truncatedTo(ChronoUnit.SECONDS).toString());
  }

  public JsonNode create(String user, String document) {
    JsonNode stored = store(document);
    admit(review(user, Operation.CREATE, stored, null));
    return stored;
  }

  public void update(String user, Ref ref, Consumer<ObjectNode> change) {
    JsonNode old = get(ref);
    admit(review(user, Operation.UPDATE, edit(ref, change), old));
  }

  public void delete(String user, Ref ref) {
    admit(review(user, Operation.DELETE, null, get(ref)));
    resources.delete(ref);
  }

  public static ObjectNode review(String user, Operation operation, JsonNode object, JsonNode old) {
    Ref ref = Ref.of(object == null ? old : object);
    ObjectNode review = Trees.object();
    ObjectNode request =
        review.putObject("request").put("uid", "u").put("operation", operation.name());
    request.put("namespace", ref.namespace()).put("name", ref.name());
    request.putObject("userInfo").put("username", user);
    request.putObject("kind").put("version", "v1").put("kind", ref.kind());
    request.set("object", object);
    request.set("oldObject", old);
    return review;
  }

  /** Makes both admission calls, and returns whether they allowed the request. */
  public boolean admit(JsonNode review) {
    byte[] body = Trees.bytes(review);
    try {
      reconcilers.followUpMutation(webhook.mutate(body, Api.patiently()));
      AdmissionWebhook.Answer answer = webhook.validate(body, Api.patiently());
      reconcilers.followUp(body, answer);
      return answer.allowed();
    } catch (MalformedReviewException e) {
      throw new AssertionError(e);
    }
  }

  public static Consumer<ObjectNode> label(String key, String value) {
    return it -> Trees.child(Trees.child(it, "metadata"), "labels").put(key, value);
  }

  public static Consumer<ObjectNode> data(String key, String value) {
    return it -> Trees.child(it, "data").put(key, value);
  }

  @Override
  public void close() {
    if (leader != null) {
      leader.close();
    }
    reconcilers.close();
    policies.close();
    configuration.close();
    cluster.close();
    server.close();
  }
}
