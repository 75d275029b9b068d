package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.Request;
import dev.pratique.image.InMemoryRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tenant's exception for a cluster-wide policy gets none of that policy's rights. */
class ConfinedExceptionTest {
  private static final String READS_IMAGE =
      "image.GetMetadata('registry.example/private:v1').config.os == 'linux'";

  private final InMemoryRegistry registry = InMemoryRegistry.create();

  private String result(String condition, boolean isConfined) {
    registry.push("registry.example/private:v1");
    PolicyStore store = PolicyEngine.builder().extension(registry.settings()).build().newStore();
    store.put(
        "policy",
        Manifests.text(forPods("ValidatingPolicy", "validations: [{expression: 'false'}]")));
    Manifests exception =
        Manifests.text(
            """
            apiVersion: policies.kyverno.io/v1
            kind: PolicyException
            metadata: {name: mine, namespace: shop}
            spec:
              policyRefs: [{name: p, kind: ValidatingPolicy}]
              matchConditions: [{name: c, expression: "%s"}]
            """
                .formatted(condition));
    if (isConfined) {
      store.putConfined("exception", exception);
    } else {
      store.put("exception", exception);
    }
    String pod = "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}}";
    return results(store.current().evaluate(Request.create(pod))).get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        READS_IMAGE,
        "resource.Get('v1', 'secrets', 'platform', 'pull') != null",
        "resource.List('v1', 'configmaps', 'platform') != null",
        "resource.Post('v1', 'configmaps', 'platform', {'kind': dyn('ConfigMap')}) != null",
        "http.Get('https://service.example') != null",
        "globalContext.Get('entry') != null"
      })
  void itReadsNoSource(String condition) {
    assertThat(result(condition, true))
        .startsWith("ERROR")
        .contains("confined to its namespace cannot read");
    assertThat(registry.requestCount()).isZero();
  }

  @Test
  void itSeesTheRequest() {
    assertThat(result("object.metadata.name == 'web'", true)).startsWith("SKIP");
  }

  @Test
  void thePlatformsExceptionReadsSources() {
    assertThat(result(READS_IMAGE, false)).startsWith("SKIP");
  }
}
