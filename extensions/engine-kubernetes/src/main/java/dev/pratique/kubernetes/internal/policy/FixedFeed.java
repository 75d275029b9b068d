package dev.pratique.kubernetes.internal.policy;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.internal.client.Ref;
import java.util.List;

/** Loads documents that never change. Nobody can mend them later, so an error is thrown. */
public final class FixedFeed {
  private FixedFeed() {}

  public static Policies load(Manifests documents, PolicyEngine engine) {
    List<Manifest> all = documents.read();
    engine.compile(Manifests.trees(all)).orElseThrow();
    Policies policies = new Policies(engine, false);
    all.forEach(document -> policies.put(PolicyId.of(Ref.of(document.tree())), document));
    policies.markLoaded();
    return policies;
  }
}
