package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.DEPLOYMENT;
import static dev.pratique.cel.internal.policy.Policies.POD;
import static dev.pratique.cel.internal.policy.Policies.STORED;
import static dev.pratique.cel.internal.policy.Policies.compile;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static dev.pratique.cel.internal.policy.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceLibraryTest {
  private final List<String> calls = new ArrayList<>();

  private Lookup<JsonNode> answer(CallHandler.Call call, Deadline deadline) {
    calls.add(
        call
            + " "
            + call.headers()
            + " "
            + call.body().map(JsonNode::toString).orElse("-")
            + " "
            + call.caBundle().orElse("-"));
    return call.url().endsWith("down")
        ? Lookup.failed("refused")
        : Lookup.found(yaml("{ok: true}"));
  }

  private String result(String kind, String expression) {
    PolicyEngine.Builder engine =
        PolicyEngine.builder()
            .sources(
                InMemoryCluster.builder()
                    .resources(Manifests.text("stored.yaml", STORED))
                    .globalContext("teams", yaml("{size: 3}"))
                    .build())
            .apiCalls(this::answer)
            .serviceCalls(this::answer);
    return results(
            compile(engine, forPods(kind, "validations:\n- expression: >-\n    " + expression))
                .evaluate(Request.create(POD)))
        .get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resource.Get('v1', 'configmaps', 'bank', 'far').data.most == '9'",
        "resource.Get(resource.ToGVR('v1', 'Namespace'), '', 'shop').metadata.labels.stage == 'prod'",
        "resource.List('v1', 'configmaps', '').items.size() == 3",
        "resource.List('v1', 'configmaps', '', {'use': 'limit'}).items.size() == 2",
        "globalContext.Get('teams', '').size == 3",
        "globalContext.Get('none') == null",
        "resource.get(resource.toGVR('v1', 'ConfigMap'), 'bank', 'far').data.most == '9'",
        "resource.get('v1', 'configmaps', 'shop', 'gone') == null",
        "resource.list('v1', 'configmaps', '').items.size() == 3",
        "resource.post('v1', 'configmaps', 'shop', {}).ok",
        "http.get('https://a.test/').ok && http.post('https://a.test/', 1).statusCode == 200",
        "http.client('').get('https://a.test/').ok && http.client('').post('https://a.test/', 1).ok",
        "globalContext.get('teams').size == 3"
      })
  void readsTheHostsSources(String expression) {
    assertThat(result("ValidatingPolicy", expression)).isEqualTo("PASS success");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      http.Get('https://a.test/x', {'k': 'v'}).ok | GET https://a.test/x {k=v} - -
      http.Client('PEM').Post('https://a.test/x', {'n': 1}).ok | POST https://a.test/x {} {"n":1} PEM
      resource.Post('authorization.k8s.io/v1', 'subjectaccessreviews', {'n': 1}).ok | POST /apis/authorization.k8s.io/v1/subjectaccessreviews {} {"n":1} -
      resource.Get('apps/v1', 'deployments/scale', 'shop', 'a b?').ok | GET /apis/apps/v1/namespaces/shop/deployments/a%20b%3F/scale {} - -
      """)
  void makesCalls(String expression, String call) {
    assertThat(result("ValidatingPolicy", expression)).isEqualTo("PASS success");
    assertThat(calls).containsExactly(call);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      resource.Get('v1', 'configmaps', 'shop', '').ok | name is required
      http.Get('https://a.test/down').ok | failed: refused
      http.Get('https://a.test/x', {'k': 'a\\nb'}).ok | a header cannot hold a line break
      resource.Get('x.io/v1', 'widgets', 'shop', '../x').ok | cannot be a part of an API path
      """)
  void whatCannotBeHadIsAnError(String expression, String problem) {
    assertThat(result("ValidatingPolicy", expression)).startsWith("ERROR").contains(problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resource.Get('v1', 'configmaps', 'bank', 'far')",
        "resource.List('v1', 'configmaps', '')",
        "resource.Get('v1', 'namespaces', 'bank')",
        "resource.Post('v1', 'configmaps', 'bank', {})",
        "globalContext.Get('teams')"
      })
  void aNamespacedPolicyCannotReadOutside(String read) {
    assertThat(result("NamespacedValidatingPolicy", read + ".ok || true"))
        .startsWith("ERROR a policy in namespace shop cannot read");
    assertThat(calls).isEmpty();
  }

  @Test
  void aNamespacedPolicyMayLeaveItsNamespaceOut() {
    assertThat(
            result(
                "NamespacedValidatingPolicy",
                "resource.Get('v1', 'configmaps', 'one').data.most == '1' && resource.List('v1', 'configmaps').items.size() == 2"))
        .isEqualTo("PASS success");
  }

  @Test
  void imagesAreVerifiedAndDescribed() {
    InMemoryRegistry registry = InMemoryRegistry.create();
    var signer = registry.newKeySigner();
    signer.sign(registry.push("registry.example/app:1", "{\"config\": {\"User\": \"ann\"}}"));
    registry.push("registry.example/log:1");
    String fields =
        """
        matchImageReferences: [{expression: ref.startsWith('registry.example/')}]
        variables: [{name: key, expression: "'%s'"}]
        attestors: [{name: ours, cosign: {key: {expression: variables.key}, ctlog: {insecureIgnoreTlog: true}}}]
        validations:
        - expression: images.containers.all(i, verifyImageSignatures(i, [attestors.ours]) > 0)
          messageExpression: >-
            image.GetMetadata(images.containers[0]).config.config.User + ' ' +
            images.containers.map(i, string(verifyImageSignatures(i, [attestors.ours]))).join()
        """
            .formatted(signer.pem().replace("\n", "\\\\n"));
    PolicySet policies =
        compile(
            PolicyEngine.builder().extension(registry.settings()),
            forPods("ImageValidatingPolicy", fields));
    assertThat(
            policies
                .evaluate(Request.create(POD.replace("image: \"", "image: \"registry.example/")))
                .denialMessage())
        .contains("Policy p failed: ann 10");
    assertThat(
            results(
                policies.evaluate(
                    Request.create(DEPLOYMENT.replace("app:1", "registry.example/app:1")))))
        .containsExactly("PASS success");
  }
}
