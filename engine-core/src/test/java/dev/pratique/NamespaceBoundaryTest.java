package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a tenant writes reads, changes and excuses nothing outside its namespace. */
class NamespaceBoundaryTest {
  private static final String SERVICE = "service: {url: 'https://inventory.example/api'}";
  private static final String QUOTAS = "urlPath: /api/v1/namespaces/tenant/resourcequotas";

  private final List<String> calls = new ArrayList<>();
  private final CallHandler recorder =
      (call, deadline) -> {
        calls.add(call.method() + " " + call.url());
        return Lookup.found(Fixtures.yaml("{answer: 42}"));
      };
  private final PolicyEngine.Builder engine =
      PolicyEngine.builder().apiCalls(recorder).serviceCalls(recorder);

  private static Request podIn(String namespace) {
    return Request.create(
        "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: %s}}".formatted(namespace));
  }

  private static String calling(String apiCall) {
    return Fixtures.policy(
        "Pod",
        """
        context: [{name: reply, apiCall: {%s, default: {answer: 42}}}]
        validate: {deny: {conditions: {all: [{key: '{{ reply.answer }}', operator: NotEquals, value: 42}]}}}
        """
            .formatted(apiCall));
  }

  private static String ofTenant(String policy) {
    return policy
        .replace("ClusterPolicy", "Policy")
        .replace("{name: p}", "{name: p, namespace: tenant}");
  }

  private RuleResult result(String policy, Request request, EvaluationOptions options) {
    return Fixtures.compile(engine.build(), policy).evaluate(request, options).results().get(0);
  }

  private RuleResult result(String policy) {
    return result(policy, podIn("tenant"), EvaluationOptions.defaults());
  }

  @Test
  void withoutDataSourcesNothingIsCalledAndNoDefaultHidesThat() {
    EvaluationOptions closed = EvaluationOptions.defaults().withoutDataSources();

    for (String call : List.of(SERVICE, QUOTAS)) {
      RuleResult result = result(calling(call), podIn("tenant"), closed);
      assertThat(result.status()).isEqualTo(Status.ERROR);
      assertThat(result.message()).contains("closed to this caller");
    }
    assertThat(calls).isEmpty();
  }

  @Test
  void aConfinedExceptionExcusesOnlyItsOwnNamespace() {
    PolicyStore store = PolicyEngine.create().newStore();
    store.put("policy", Manifests.text(Fixtures.policy("*", "validate: {deny: {}}")));
    Manifests exception =
        Manifests.text(
            """
            apiVersion: kyverno.io/v2
            kind: PolicyException
            metadata: {name: mine, namespace: tenant}
            spec:
              exceptions: [{policyName: p, ruleNames: [r]}]
              match: {any: [{resources: {kinds: ['*']}}]}
            """);
    Request namespace =
        Request.create("{apiVersion: v1, kind: Namespace, metadata: {name: tenant}}");
    Supplier<Stream<Status>> statuses =
        () ->
            Stream.of(podIn("tenant"), podIn("prod"), namespace)
                .map(request -> store.current().evaluate(request).results().get(0).status());

    store.putConfined("exception", exception);
    assertThat(statuses.get()).containsExactly(Status.SKIP, Status.FAIL, Status.FAIL);

    assertThat(store.put("exception", exception).changed()).isTrue();
    assertThat(statuses.get()).containsOnly(Status.SKIP);
  }

  @Test
  void aConfinedExceptionCannotProbeWhatThePolicyHasLookedUp() {
    PolicyStore store = engine.build().newStore();
    store.put("policy", Manifests.text(calling(SERVICE).replace("NotEquals", "Equals")));
    String exception =
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: mine, namespace: tenant}
        spec:
          background: false
          exceptions: [{policyName: p, ruleNames: [r]}]
          match: {any: [{resources: {kinds: [Pod]}}]}
          conditions: {all: [{key: '{{ %s }}', operator: Equals, value: %s}]}
        """;
    Supplier<Status> status =
        () -> store.current().evaluate(podIn("tenant")).results().get(0).status();
    Manifests probe = Manifests.text(exception.formatted("reply.answer", 42));

    store.put("exception", probe);
    assertThat(status.get()).isEqualTo(Status.SKIP);
    store.putConfined("exception", probe);
    assertThat(status.get()).isEqualTo(Status.FAIL);
    store.putConfined(
        "exception", Manifests.text(exception.formatted("request.object.metadata.name", "web")));
    assertThat(status.get()).isEqualTo(Status.SKIP);
  }

  @Test
  void aRoleBindingGivesItsClusterRoleOnlyInItsOwnNamespace() {
    String bindings =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: mine, namespace: tenant}
        roleRef: {kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: User, name: alice}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: admins}
        roleRef: {kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: User, name: root}]
        """;
    engine.sources(InMemoryCluster.builder().resources(Manifests.text(bindings)).build());
    PolicySet policies =
        Fixtures.compile(
            engine.build(),
            Fixtures.policy(
                "Pod", "exclude: {any: [{clusterRoles: [cluster-admin]}]}\nvalidate: {deny: {}}"));

    assertThat(policies.evaluate(podIn("tenant").withUser(User.named("alice"))).results())
        .isEmpty();
    assertThat(policies.evaluate(podIn("prod").withUser(User.named("alice"))).problems())
        .hasSize(1);
    assertThat(policies.evaluate(podIn("prod").withUser(User.named("root"))).results()).isEmpty();
  }

  @Test
  void aNamespacedPolicyCallsServicesOnlyIfTheHostAllowsIt() {
    assertThat(result(ofTenant(calling(SERVICE))).message()).contains("cannot call a service");
    assertThat(calls).isEmpty();

    engine.serviceCallsFromNamespaces(true);

    assertThat(result(ofTenant(calling(SERVICE))).status()).isEqualTo(Status.PASS);
    assertThat(calls).containsExactly("GET https://inventory.example/api");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "method: POST, " + SERVICE,
        "method: POST, " + QUOTAS,
        "urlPath: /api/v1/namespaces/tenant/services/mine/proxy/metrics"
      })
  void aNamespacedPolicyNeverPostsOrGoesThroughAProxy(String call) {
    engine.serviceCallsFromNamespaces(true);

    assertThat(result(ofTenant(calling(call))).status()).isEqualTo(Status.ERROR);
    assertThat(calls).isEmpty();
  }

  @Test
  void aPostToTheApiIsADryRunDuringADryRunOrAScan() {
    String policy =
        calling("method: POST, " + QUOTAS).replace("background: false", "background: true");

    result(policy, podIn("tenant").withDryRun(), EvaluationOptions.defaults());
    result(policy, podIn("tenant"), EvaluationOptions.backgroundScan());
    result(policy, podIn("tenant"), EvaluationOptions.defaults().withoutSideEffects());
    result(policy);

    String post = "POST /api/v1/namespaces/tenant/resourcequotas";
    String dry = post + "?dryRun=All";
    assertThat(calls).containsExactly(dry, dry, dry, post);
  }

  @Test
  void aPostToAServiceIsNotSentDuringADryRunUnlessItOnlyReads() {
    String policy = calling("method: POST, " + SERVICE);
    Request dryRun = podIn("tenant").withDryRun();

    assertThat(result(policy, dryRun, EvaluationOptions.defaults()).message())
        .contains("not sent during a dry run");
    assertThat(calls).isEmpty();

    engine.serviceCalls(
        new CallHandler() {
          @Override
          public Lookup<JsonNode> call(Call call, Deadline deadline) {
            return recorder.call(call, deadline);
          }

          @Override
          public boolean onlyReads(Call call) {
            return true;
          }
        });

    assertThat(result(policy, dryRun, EvaluationOptions.defaults()).status())
        .isEqualTo(Status.PASS);
  }
}
