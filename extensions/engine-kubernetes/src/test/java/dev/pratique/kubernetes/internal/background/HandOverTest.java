package dev.pratique.kubernetes.internal.background;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.MalformedReviewException;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandOverTest {
  private static final String SPEC =
      "rules: [{name: r, match: {any: [{resources: {kinds: [ConfigMap], names: [wanted*]}}]},"
          + " generate: {apiVersion: v1, kind: Secret, namespace: shop, name: made, data: {type: Opaque}}}]";

  @Test
  void theLeaderIsGivenOnlyRequestsThatMatchedAndWentThrough(@TempDir Path folder)
      throws Exception {
    try (TestWorkplace test = new TestWorkplace(folder);
        WorkQueue queue = new WorkQueue("test")) {
      test.load(TestWorkplace.clusterPolicy("p", SPEC));
      ObjectNode denied = test.createConfigMap("wanted-but-denied", "").deepCopy();
      Trees.child(denied, "metadata").put("uid", "never-stored");
      try (Outbox outbox = new Outbox(test.place, rule -> true)) {
        offer(test, outbox, denied, false);
        offer(test, outbox, test.createConfigMap("wanted-in-a-dry-run", ""), true);
        offer(test, outbox, test.createConfigMap("other", ""), false);
        offer(test, outbox, test.createConfigMap("wanted", ""), false);
      }
      assertThat(stored(test)).hasSize(2);

      List<String> given = new CopyOnWriteArrayList<>();
      Inbox.Worker worker = item -> cause -> given.add(Ref.of(cause.resource()).name());
      try (Inbox unused = new Inbox(test.place, queue, List.of(worker))) {
        Eventually.holds("the finished request to go", () -> stored(test).size() == 1);
      }

      assertThat(given).containsExactly("wanted");
    }
  }

  private static void offer(TestWorkplace test, Outbox outbox, JsonNode object, boolean dryRun)
      throws MalformedReviewException {
    ObjectNode review = Trees.object();
    ObjectNode request = review.putObject("request").put("uid", "u").put("operation", "CREATE");
    request.put("dryRun", dryRun).putObject("kind").put("version", "v1").put("kind", "ConfigMap");
    request.set("object", object);
    byte[] body = Trees.bytes(review);
    AdmissionWebhook webhook = AdmissionWebhook.builder(test.place.policies()::current).build();
    outbox.offer(body, webhook.validate(body, Api.patiently()), policy -> true);
  }

  private static List<JsonNode> stored(TestWorkplace test) {
    List<JsonNode> secrets = new ArrayList<>();
    test.resources.forEach(
        test.place.state().all(WorkItem.TYPE).kind(), "pratique", "", secrets::add);
    return secrets;
  }
}
