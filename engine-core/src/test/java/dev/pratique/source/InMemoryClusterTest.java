package dev.pratique.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Fixtures;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.User;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InMemoryClusterTest {
  private static final InMemoryCluster CLUSTER =
      InMemoryCluster.builder()
          .resources(
              Manifests.text(
                  """
              {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
              ---
              {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: shop, labels: {app: db, tier: '2'}}, spec: {nodeName: one}}
              ---
              {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop, labels: {app: web}}}
              ---
              {apiVersion: v1, kind: Pod, metadata: {name: c, namespace: shop-2}}
              ---
              {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: a}}
              ---
              apiVersion: apiextensions.k8s.io/v1
              kind: CustomResourceDefinition
              metadata: {name: geese.farm.test}
              spec: {group: farm.test, scope: Cluster, names: {kind: Goose, plural: geese}, versions: [{name: v1}]}
              ---
              {apiVersion: farm.test/v1, kind: Goose, metadata: {name: g}}
              ---
              {apiVersion: farm.test/v1, kind: Hen, metadata: {name: h, namespace: shop}}
              ---
              apiVersion: rbac.authorization.k8s.io/v1
              kind: RoleBinding
              metadata: {name: r, namespace: shop}
              roleRef: {kind: Role, name: deployer}
              subjects: [{kind: ServiceAccount, name: ci}]
              ---
              apiVersion: rbac.authorization.k8s.io/v1
              kind: ClusterRoleBinding
              metadata: {name: r}
              roleRef: {kind: ClusterRole, name: view}
              subjects: [{kind: Group, name: 'system:authenticated'}]
              """))
          .apiAnswer("/version", Fixtures.yaml("minor: '34'"))
          .serviceAnswer("https://a.test/b?q=c d", Fixtures.yaml("ok: true"))
          .globalContext("zones", Fixtures.yaml("north: 1"))
          .build();

  private static String read(String source) {
    String rule =
        "context: [{name: x, "
            + source
            + "}]\nvalidate: {message: '={{x}}', deny: {conditions: {all: [{key: '={{x}}', operator: NotEquals, value: x}]}}}";
    Request request =
        Request.create(Fixtures.pod("{}")).withUser(User.serviceAccount("shop", "ci"));
    return Fixtures.compile(
            PolicyEngine.builder().sources(CLUSTER).build(), Fixtures.policy("Pod", rule))
        .evaluate(request)
        .results()
        .get(0)
        .message();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      /api/v1/pods ; abc
      /api/v1/namespaces/shop/pods ; ab
      /api/v1/pods?labelSelector=app=web ; a
      /api/v1/pods?labelSelector=app!=web ; bc
      /api/v1/pods?labelSelector=app in (web, db),!tier ; a
      /api/v1/pods?labelSelector=tier>1 ; b
      /api/v1/pods?fieldSelector=spec.nodeName!=one,metadata.namespace==shop ; a
      /api/v1/pods?limit=1&continue=1 ; b
      /api/v1/namespaces?labelSelector=kubernetes.io/metadata.name=shop ; shop
      /apis/farm.test/v1/geese ; g
      /apis/farm.test/v1/namespaces/shop/hens ; h
      """)
  void listsByPath(String path, String names) {
    assertThat(
            read(
                "apiCall: {urlPath: '"
                    + path
                    + "', jmesPath: \"join('', items[].metadata.name)\"}"))
        .isEqualTo("=" + names);
  }

  @Test
  void tellsFoundAbsentAndFailedApart() {
    assertThat(read("apiCall: {urlPath: /api/v1/namespaces/default/secrets/s, jmesPath: data.k}"))
        .isEqualTo("=YQ==");
    assertThat(read("apiCall: {urlPath: /api/v1/namespaces/shop/pods/c}"))
        .contains("could not find");
    assertThat(read("apiCall: {urlPath: '/api/v1/pods?labelSelector=a b'}"))
        .contains("unable to parse requirement");
    assertThat(read("apiCall: {urlPath: /api/v1/pods, method: POST}")).contains("given no answer");
  }

  @Test
  void givesCannedAnswers() {
    assertThat(read("apiCall: {urlPath: /version, jmesPath: minor}")).isEqualTo("=34");
    assertThat(read("apiCall: {service: {url: 'https://a.test/b?q=c d'}, jmesPath: ok}"))
        .isEqualTo("=true");
    assertThat(read("globalReference: {name: zones, jmesPath: north}")).isEqualTo("=1");
  }

  @Test
  void findsRolesInBindings() {
    assertThat(read("variable: {jmesPath: '[request.roles, request.clusterRoles][]'}"))
        .isEqualTo("=[\"shop:deployer\",\"view\"]");
  }

  @Test
  void refusesAResourceWithoutAName() {
    assertThatThrownBy(
            () -> InMemoryCluster.of(Manifests.text("c.yaml", "{apiVersion: v1, kind: Pod}")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("c.yaml:1:1 error[missing-field] the resource has no `name`");
  }
}
