package dev.pratique.internal.extension.environment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.spi.CallHandler;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the running rule may ask of the host. Any tenant can write a namespaced policy, while its
 * calls are made with the host's rights, so it reads only its own namespace and writes nothing. No
 * call has an effect during a dry run or a scan. Every refusal is an {@link AbortException}, which
 * no {@code default} can hide.
 *
 * @param home the namespace of the rule's policy; null if that is cluster-wide
 */
public record Boundary(@Nullable String home, boolean allowsEffects) {
  // A POST to these asks a question and stores nothing.
  private static final List<String> REVIEWS =
      List.of("/apis/authorization.k8s.io/", "/apis/authentication.k8s.io/");

  /** Refuses a namespaced policy. */
  public void requireClusterWide(String what) {
    if (home != null) {
      throw outside(what);
    }
  }

  /** Refuses a namespaced policy of another namespace; an empty one stands for the cluster. */
  public void requireNamespace(String namespace, String what) {
    if (home != null && !home.equals(namespace)) {
      throw outside(what);
    }
  }

  /** Returns a call to the Kubernetes API as it may be sent. */
  CallHandler.Call apiCall(CallHandler.Call call, CallHandler handler) {
    String path = Splitter.on('?').split(call.url()).iterator().next();
    if (home != null) {
      requireNamespace(namespaceOf(path), path);
      refusePost(call);
    }
    boolean isHarmless =
        allowsEffects
            || call.method().equals("GET")
            || (REVIEWS.stream().anyMatch(path::startsWith) && !steps(path).contains(".."))
            || handler.onlyReads(call);
    return isHarmless ? call : new DryRun(call);
  }

  /** Refuses a call to another service that may not be sent. */
  void checkServiceCall(CallHandler.Call call, CallHandler handler, boolean servesNamespaces) {
    if (home != null && !servesNamespaces) {
      throw new AbortException(
          "a policy in namespace " + home + " cannot call a service; the host has not allowed it");
    }
    refusePost(call);
    if (!allowsEffects && !call.method().equals("GET") && !handler.onlyReads(call)) {
      throw new AbortException(
          "a POST to a service is not sent during a dry run or a scan, since it may have an effect");
    }
  }

  private void refusePost(CallHandler.Call call) {
    if (home != null && !call.method().equals("GET")) {
      throw new AbortException("a policy in namespace " + home + " cannot send a " + call.method());
    }
  }

  /** Returns the namespace at or below which an API path lies; empty if there is none. */
  private static String namespaceOf(String path) {
    List<String> steps = steps(path);
    int at = path.startsWith("/api/") ? 2 : path.startsWith("/apis/") ? 3 : steps.size();
    boolean staysInside =
        steps.size() >= at + 2
            && steps.get(at).equals("namespaces")
            && !path.contains("//")
            && !steps.contains("..")
            && !steps.contains(".")
            // A tenant can point a Pod or a Service anywhere, and the API server would follow.
            && !(steps.size() > at + 4 && steps.get(at + 4).equals("proxy"));
    return staysInside ? steps.get(at + 1) : "";
  }

  private static List<String> steps(String path) {
    return Splitter.on('/').omitEmptyStrings().splitToList(URLDecoder.decode(path, UTF_8));
  }

  private AbortException outside(String what) {
    return new AbortException(
        "a policy in namespace " + home + " cannot read " + what + ", which lies outside it");
  }

  /** A write that the API server checks and answers, but does not store. */
  private record DryRun(CallHandler.Call call) implements CallHandler.Call {
    @Override
    public String url() {
      // First, so that nothing in the policy's own query can swallow it.
      List<String> parts = Splitter.on('?').limit(2).splitToList(call.url());
      return CharMatcher.is('#').replaceFrom(parts.get(0), "%23")
          + "?dryRun=All"
          + (parts.size() > 1 ? "&" + parts.get(1) : "");
    }

    @Override
    public String method() {
      return call.method();
    }

    @Override
    public Map<String, String> headers() {
      return call.headers();
    }

    @Override
    public Optional<JsonNode> body() {
      return call.body();
    }

    @Override
    public Optional<String> caBundle() {
      return call.caBundle();
    }
  }
}
