package dev.pratique.internal.value.kind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.spi.ApiResource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindCatalogTest {
  @ParameterizedTest
  @CsvSource({
    "rbac.authorization.k8s.io/v1, ClusterRole, true",
    "certificates.k8s.io/v1beta1, ClusterTrustBundle, true",
    "policies.kyverno.io/v1, ValidatingPolicy, true",
    "policies.kyverno.io/v1, NamespacedValidatingPolicy, false",
    "longhorn.io/v1beta2, Node, false"
  })
  void scopeGoesByGroupAndKind(String apiVersion, String kind, boolean isClusterScoped) {
    assertThat(KindCatalog.isBuiltInAndClusterScoped(apiVersion, kind)).isEqualTo(isClusterScoped);
  }

  @ParameterizedTest
  @CsvSource({"Gateway, gateways", "Redis, redis", "Index, indices", "SalesPerson, salespeople"})
  void anUnknownKindHasEveryPluralOfItsName(String kind, String plural) {
    assertThat(KindCatalog.builtIn().possiblePlurals("example.com", kind)).contains(plural);
    ApiResource guess = ApiResource.namespaced("example.com/v1", kind, "guessed").asGuess();
    KindCatalog guessing = new KindCatalog(() -> List.of(guess));
    assertThat(guessing.isKnown("example.com", kind)).isFalse();
    assertThat(guessing.byPlural("example.com", plural)).contains(guess);
  }

  @Test
  void aDefinitionSettlesPluralAndScope() {
    String definition =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: example.com
          scope: Cluster
          names: {kind: Index, plural: indexes}
          versions: [{name: v1}, {name: v2, storage: true}, {name: v0, served: false}]
        """;
    List<ApiResource> defined =
        KindCatalog.definedBy(Manifests.text(definition).read().get(0).tree());
    assertThat(defined)
        .containsExactly(
            ApiResource.clusterScoped("example.com/v2", "Index", "indexes"),
            ApiResource.clusterScoped("example.com/v1", "Index", "indexes"));
    KindCatalog catalog = new KindCatalog(() -> defined);
    assertThat(catalog.possiblePlurals("example.com", "Index")).containsExactly("indexes");
    assertThat(catalog.possiblePlurals("example.com", "Indexe")).doesNotContain("indexes");
  }
}
