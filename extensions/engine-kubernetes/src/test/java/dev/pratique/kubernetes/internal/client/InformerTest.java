package dev.pratique.kubernetes.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InformerTest implements Informer.Listener {
  private static final ApiResource CONFIG_MAPS =
      ApiResource.namespaced("v1", "ConfigMap", "configmaps");

  private final FakeApiServer server = new FakeApiServer();
  private final Connection connection = server.connect();
  private final Map<String, JsonNode> seen = new ConcurrentHashMap<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private Informer informer;

  @Override
  public void changed(JsonNode resource) {
    String name = Ref.of(resource).name();
    if (name.equals("poison")) {
      throw new IllegalStateException("the listener's own fault");
    }
    events.add("+" + name);
    seen.put(name, resource);
  }

  @Override
  public void deleted(Ref ref) {
    events.add("-" + ref.name());
    seen.remove(ref.name());
  }

  @AfterEach
  void stop() {
    informer.close();
    server.close();
  }

  private void start() {
    informer = Informer.start(connection, Informer.Selection.all(CONFIG_MAPS), this);
    Eventually.holds("the watch", informer::isCurrent);
  }

  private JsonNode create(String name, String data) {
    String json =
        """
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "%s"}, "data": %s}""";
    return connection.resources().create(Trees.parse(json.formatted(name, data).getBytes(UTF_8)));
  }

  @Test
  void passesOnWhatWasStoredAndThenEachChange() {
    JsonNode older = create("older", "{}");
    start();
    create("poison", "{}");
    create("newer", "{}");
    connection.resources().delete(Ref.of(older));

    Eventually.holds("the events", () -> events.equals(List.of("+older", "+newer", "-older")));
  }

  @Test
  void aLongKeyOrDeepNestingHoldsUpNothingAndIsKeptWhole() {
    String longKey = "{\"" + "k".repeat(60_000) + "\":1}";
    String deep = "{\"é\":[".repeat(4_000) + "]}".repeat(4_000);
    create("long-listed", longKey);
    create("deep-listed", deep);
    start();
    create("long-watched", longKey);
    create("deep-watched", deep);
    create("plain", "{}");

    Eventually.holds("all five", () -> seen.size() == 5);
    assertThat(seen.get("long-watched").path("data")).hasToString(longKey);
    assertThat(seen.get("deep-listed").path("data")).hasToString(deep);
    assertThat(seen.get("deep-watched").path("data")).hasToString(deep);
  }

  @Test
  void makesUpForWhatItMissedWithoutRepeatingTheRest() {
    create("kept", "{}");
    JsonNode doomed = create("doomed", "{}");
    start();
    events.clear();

    server.unwatched(
        () -> {
          connection.resources().delete(Ref.of(doomed));
          create("missed", "{}");
        });

    Eventually.holds("a new list", () -> events.equals(List.of("+missed", "-doomed")));
  }

  @Test
  void isNotCurrentWhileItIsForbidden() {
    start();

    server.forbid(request -> request.startsWith("GET"));
    Eventually.holds("the refusal", informer::isForbidden);
    assertThat(informer.isCurrent()).isFalse();

    create("meanwhile", "{}");
    server.forbid(request -> false);
    Eventually.holds("the watch", informer::isCurrent);
    assertThat(seen).containsOnlyKeys("meanwhile");
  }
}
