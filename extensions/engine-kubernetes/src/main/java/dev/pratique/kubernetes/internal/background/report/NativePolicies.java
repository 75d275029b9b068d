package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Kubernetes' own admission policies that ask for reports by a label. The API server enforces them;
 * they are compiled here only to be scanned for. Thread-safe.
 */
final class NativePolicies implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(NativePolicies.class.getName());
  private static final String GROUP = "admissionregistration.k8s.io";
  private static final String OPT_IN = "reports.kyverno.io/enabled";
  private static final String BINDING = "Binding";
  private static final List<String> KINDS =
      List.of("ValidatingAdmissionPolicy", "MutatingAdmissionPolicy");

  private final BackgroundContext context;
  private final PolicyStore store;
  private final Runnable onChange;
  private final Informers informers;
  private final Map<ResourceId, JsonNode> documents = new HashMap<>();
  private volatile ReportedRules rules;

  NativePolicies(BackgroundContext context, PolicyEngine engine, Runnable onChange) {
    this.context = context;
    this.store = engine.newStore();
    this.onChange = onChange;
    this.informers = new Informers(context.connection(), this);
    this.rules = new ReportedRules(store.current());
  }

  /** Watches the kinds that the cluster serves, and returns whether all is known that can be. */
  boolean follow() {
    informers.watchOnly(
        KINDS.stream()
            .flatMap(kind -> Stream.of(kind, kind + BINDING))
            .flatMap(kind -> context.catalog().preferred(GROUP, kind).stream())
            .collect(Collectors.toSet()));
    return informers.areSyncedOrForbidden();
  }

  ReportedRules rules() {
    return rules;
  }

  @Override
  public synchronized void changed(JsonNode resource) {
    Ref ref = Ref.of(resource);
    if (!ref.kind().endsWith(BINDING) && !Trees.label(resource, OPT_IN).equals("true")) {
      deleted(ref);
      return;
    }
    ObjectNode document = resource.<ObjectNode>deepCopy().without("status");
    Trees.child(document, "metadata").remove(List.of("resourceVersion", "managedFields"));
    JsonNode earlier = documents.put(ResourceId.of(ref), document);
    if (!document.equals(earlier)) {
      Stream.concat(Stream.ofNullable(earlier), Stream.of(document))
          .map(NativePolicies::policyOf)
          .distinct()
          .forEach(this::compile);
    }
  }

  @Override
  public synchronized void deleted(Ref ref) {
    JsonNode earlier = documents.remove(ResourceId.of(ref));
    if (earlier != null) {
      compile(policyOf(earlier));
    }
  }

  private static ResourceId policyOf(JsonNode document) {
    Ref ref = Ref.of(document);
    return ref.kind().endsWith(BINDING)
        ? new ResourceId(
            GROUP, ref.kind().replace(BINDING, ""), "", document.at("/spec/policyName").asText())
        : ResourceId.of(ref);
  }

  private void compile(ResourceId policy) {
    String key = policy.kind() + "/" + policy.name();
    if (documents.containsKey(policy)) {
      List<JsonNode> withBindings =
          documents.values().stream().filter(it -> policyOf(it).equals(policy)).toList();
      PolicyStore.Update update = store.put(key, Manifests.trees(withBindings));
      if (!update.applied()) {
        LOG.log(Level.WARNING, "cannot compile {0} for reports: {1}", key, update.diagnostics());
      }
    } else if (!store.remove(key)) {
      return;
    }
    rules = new ReportedRules(store.current());
    onChange.run();
  }

  @Override
  public void close() {
    informers.close();
  }
}
