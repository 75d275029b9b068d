package dev.pratique.cel.internal.policy.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Explanation;
import dev.pratique.ResourceChange;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.extension.change.GeneratedResource;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A run that collects what {@code generator.apply} and templates give. Not thread-safe. */
final class Generator extends Run {
  private static final List<String> SET_BY_SERVER =
      List.of(
          "uid",
          "resourceVersion",
          "creationTimestamp",
          "managedFields",
          "selfLink",
          "generation",
          "deletionTimestamp",
          "deletionGracePeriodSeconds");

  private final boolean synchronize;
  private final boolean orphans;
  private final List<ResourceChange> generated = new ArrayList<>();

  Generator(RuleContext context, boolean synchronize, boolean orphans) {
    super(context, MessageStyle.KYVERNO);
    this.synchronize = synchronize;
    this.orphans = orphans;
  }

  /** Returns {@code generator.apply}, which in a namespaced policy takes no namespace. */
  static Library library(boolean isNamespaced) {
    String signature = isNamespaced ? "list<dyn> -> bool" : "string, list<dyn> -> bool";
    return (name, overloads) -> {
      if (name.equals("generator.apply") || name.equals("generator.Apply")) {
        overloads.function(signature, call -> ((Generator) call.host()).apply(call));
      }
    };
  }

  /** Returns the policy's namespace; empty if it is cluster-wide. */
  String homeNamespace() {
    return context().rule().policy().namespace().orElse("");
  }

  List<ResourceChange> generated() {
    return generated;
  }

  private boolean apply(Call call) {
    String namespace = call.count() == 2 ? call.string(0) : homeNamespace();
    for (JsonNode resource : call.json(call.count() - 1)) {
      // A custom resource may have `items` of its own, but a list has no name.
      if (resource.path("items").isArray() && !resource.path("metadata").hasNonNull("name")) {
        resource.path("items").forEach(item -> add(item, namespace));
      } else {
        add(resource, namespace);
      }
    }
    return true;
  }

  void add(JsonNode resource, String namespace) {
    Growth.charge(resource, 0, budget());
    String apiVersion = Json.text(resource, "apiVersion");
    String kind = Json.text(resource, "kind");
    ObjectNode metadata = Json.shallowCopy(resource.path("metadata"));
    if (apiVersion.isEmpty()
        || kind.isEmpty()
        || (Json.text(metadata, "name").isEmpty()
            && Json.text(metadata, "generateName").isEmpty())) {
      throw new CelException(
          "failed to generate resources: each needs `apiVersion`, `kind` and `metadata.name`");
    }
    boolean isNamespaced =
        context()
            .environment()
            .settings()
            .kinds()
            .byKind(KindCatalog.groupOf(apiVersion), kind)
            .map(ApiResource::isNamespaced)
            .orElse(!namespace.isEmpty());
    Optional<String> home = context().rule().policy().namespace();
    if (home.isPresent() && !(isNamespaced && home.get().equals(namespace))) {
      throw new AbortException(
          "a policy in namespace " + home.get() + " cannot generate a " + kind + " outside it");
    }
    // An owner in another namespace would have the garbage collector delete the copy at once.
    String origin = Json.text(metadata, "namespace");
    if (!origin.isEmpty() && !origin.equals(namespace)) {
      metadata.remove("ownerReferences");
    }
    metadata.remove(SET_BY_SERVER);
    if (isNamespaced && !namespace.isEmpty()) {
      metadata.put("namespace", namespace);
    } else {
      metadata.remove("namespace");
    }
    boolean isClone = wasFetched(resource);
    GeneratedLabels labels =
        new GeneratedLabels().rule(context().rule()).trigger(context().subject());
    JsonNode placed = Json.shallowCopy(resource).set("metadata", metadata);
    JsonNode desired = (isClone ? labels.source(resource) : labels).addTo(placed);
    trace()
        .step(
            Explanation.Kind.PATCH,
            "%v %v is generated",
            resource.path("kind"),
            metadata.path("name"));
    generated.add(
        new GeneratedResource(
            context().rule(),
            desired,
            isClone ? Optional.of(resource) : Optional.empty(),
            synchronize,
            orphans || !synchronize || isClone));
  }
}
