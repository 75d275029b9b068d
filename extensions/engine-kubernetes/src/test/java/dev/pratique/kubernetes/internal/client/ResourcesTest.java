package dev.pratique.kubernetes.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResourcesTest {
  private static final ApiResource SECRETS = ApiResource.namespaced("v1", "Secret", "secrets");
  private static final Ref KEY = new Ref("v1", "Secret", "shop", "key");

  private final FakeApiServer server = new FakeApiServer();
  private final Discovery discovery = server.connect().discovery();
  private final Resources resources = new Resources(new Api(server.client(), 1000), discovery);

  @AfterEach
  void stop() {
    server.close();
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    resources.forEach(SECRETS, "", "", secret -> names.add(Ref.of(secret).name()));
    return names;
  }

  @Test
  void aPageThatIsTooLargeIsReadInSmallerOnes() {
    String large = "items: [{data: {a: %s}}]".formatted("x".repeat(2000));
    server.answerOnce("limit=100", 200, large);
    server.answerOnce("limit=25", 200, "items: [{metadata: {name: a}}]");

    assertThat(names()).containsExactly("a");

    List.of(100, 25, 6, 1).forEach(size -> server.answerOnce("limit=" + size, 200, large));
    assertThatThrownBy(this::names).hasMessageContaining("the reply is larger than 1000 bytes");
  }

  @Test
  void aReplyThatIsEmptyOrNotJsonIsAFailure() {
    server.answerOnceWithText("GET /api/v1/secrets", "");
    server.answerOnceWithText("secrets/key", "<html>");

    assertThatThrownBy(this::names).isInstanceOf(ApiException.class).hasMessageEndingWith("empty");
    assertThatThrownBy(() -> resources.find(KEY))
        .isInstanceOf(ApiException.class)
        .hasMessageEndingWith("not JSON");
  }

  @Test
  void aDeletionNeedsNoReply() {
    server.answerOnceWithText("DELETE", "");

    resources.delete(KEY);

    assertThat(server.requests()).endsWith("DELETE /api/v1/namespaces/shop/secrets/key");
  }

  @Test
  void aKindWhoseServerIsDownIsNotTakenToBeAbsent() {
    server.answerOnce(
        "GET /apis",
        200,
        "items: [{metadata: {name: metrics.k8s.io}, versions: [{version: v1beta1, freshness: Stale}]}]");

    assertThatThrownBy(
            () -> resources.find(new Ref("metrics.k8s.io/v1beta1", "PodMetrics", "shop", "web")))
        .hasMessage("the server of metrics.k8s.io/v1beta1 is unavailable");
    assertThat(resources.find(KEY)).isEmpty();
  }

  @Test
  void onlyTheServersWordOnAResourceSaysThatItIsGoneInEveryVersion() {
    resources.create(
        FakeApiServer.yaml(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}"));
    Ref retired = new Ref("apps/v1beta1", "Deployment", "shop", "web");

    assertThat(resources.findInAnyVersion(retired)).isPresent();
    assertThat(resources.findInAnyVersion(retired.withName("other"))).isEmpty();

    server.answerOnce("deployments/web", 404, "message: no such route");
    for (Ref unserved : List.of(retired, new Ref("example.com/v1", "Widget", "shop", "w"))) {
      assertThatThrownBy(() -> resources.findInAnyVersion(unserved))
          .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.isKindUnserved()).isTrue());
    }
  }
}
