package dev.pratique.internal.provider;

import dev.pratique.AdmissionWebhook;
import dev.pratique.EvaluationMode;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RequestExclusions;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What engine-core supplies to the static factories of the API. */
public interface Provider {
  /** Returns engine-core's implementation. */
  static Provider get() {
    return InstalledProvider.get();
  }

  PolicyEngine.Builder newEngineBuilder();

  AdmissionWebhook.Builder newWebhookBuilder(Supplier<PolicySet> policies);

  RequestExclusions noExclusions();

  ManifestFactory manifests();

  Request request(Operation operation, @Nullable Object resource, @Nullable Object oldResource);

  Request payloadRequest(Object document, EvaluationMode mode);

  Request reviewRequest(Object admissionReview);
}
