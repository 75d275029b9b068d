package dev.pratique;

import static dev.pratique.Reviews.POD;
import static dev.pratique.Reviews.UID;
import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.patched;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.response;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.update;
import static dev.pratique.Reviews.webhook;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong, the answer is whole and carries the uid. */
class AdmissionRobustnessTest {
  private static final String READS_CONFIG_MAP =
      "name: r, context: [{name: cm, configMap: {name: c, namespace: shop}}], validate: {failureAction: Enforce, pattern: {kind: '{{ cm.data.kind }}'}}";
  private static final String MUTATES =
      """
      name: m, mutate: {foreach: [{list: request.object.spec.containers,
        patchStrategicMerge: {metadata: {labels: {+(team): docks}}, spec: {containers: [{name: '{{ element.name }}', env: [{name: A, value: b}]}], volumes: [{name: v}]}}}]}""";

  private static JsonNode withConfigMaps(
      PolicyEngine.Builder engine, ConfigMapSource source, String spec, Deadline deadline)
      throws Exception {
    return response(
        webhook(engine.configMaps(source).build(), policy("p", spec, READS_CONFIG_MAP))
            .build()
            .validate(creation(), deadline));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "not json",
        "{}",
        "{\"request\":null}",
        "{\"request\":{\"uid\":\"\"}}",
        "{\"request\":{\"uid\":7}}",
        "{\"request\":{\"object\":{\"uid\":\"inner\"}}}",
        "{\"request\":{\"uid\":\"cut"
      })
  void aBodyWithoutAUidGetsATypedError(String body) {
    assertThatThrownBy(() -> webhook("").validate(body.getBytes(UTF_8), soon()))
        .isInstanceOf(MalformedReviewException.class);
  }

  @Test
  void aBodyThatIsMalformedAfterItsUidFollowsTheFailurePolicy() throws Exception {
    byte[] cut = Arrays.copyOf(creation(), 120);

    JsonNode closed = response(webhook("").validate(cut, soon()));
    JsonNode open =
        response(
            webhook(PolicyEngine.create(), "")
                .only(FailurePolicy.IGNORE)
                .build()
                .validate(cut, soon()));

    assertThat(closed.at("/status/code").intValue()).isEqualTo(400);
    assertThat(closed.at("/status/message").asText())
        .startsWith("the admission request is malformed");
    assertThat(open.get("allowed").booleanValue()).isTrue();
    assertThat(open.get("warnings")).hasSize(1);
  }

  @Test
  void aBodyPastALimitIsRefusedByName() throws Exception {
    byte[] deep =
        ("{\"request\":{\"uid\":\"7f3c\",\"object\":" + "[".repeat(100_000)).getBytes(UTF_8);
    PolicyEngine small =
        PolicyEngine.builder().limits(Limits.defaults().withDocumentSize(100)).build();

    assertThat(response(webhook("").validate(deep, soon())).at("/status/message").asText())
        .contains("limit: depth");
    assertThat(
            response(webhook(small, "").build().validate(creation(), soon()))
                .at("/status/message")
                .asText())
        .contains("limit: documentSize");
  }

  @Test
  void aHostThatIsNotReadyOrOverloadedStillAnswers() throws Exception {
    AdmissionWebhook notReady =
        AdmissionWebhook.builder(
                () -> {
                  throw new IllegalStateException("no policies yet");
                })
            .build();

    assertThat(response(notReady.mutate(creation(), soon())).at("/status/message").asText())
        .contains("no policies yet");
    assertThat(response(notReady.refuse(creation(), "busy")).get("status"))
        .isEqualTo(Fixtures.yaml("{status: Failure, message: busy, code: 503}"));
  }

  @Test
  void aSourceThatThrowsOrOverflowsTheStackIsAnError() throws Exception {
    assertThat(
            withConfigMaps(
                    PolicyEngine.builder(),
                    (namespace, name, deadline) -> {
                      throw new IllegalStateException("down");
                    },
                    "",
                    soon())
                .at("/status/message")
                .asText())
        .contains("down");
    assertThat(
            withConfigMaps(
                    PolicyEngine.builder(),
                    (namespace, name, deadline) -> {
                      throw new StackOverflowError();
                    },
                    "",
                    soon())
                .at("/status/message")
                .asText())
        .contains("StackOverflowError");
  }

  @Test
  void aSourceThatHangsIsGivenUpAtTheDeadline() throws Exception {
    ExecutorService executor = Executors.newCachedThreadPool();
    ConfigMapSource hangs =
        (namespace, name, deadline) ->
            new CompletableFuture<Lookup<JsonNode>>()
                .completeOnTimeout(Lookup.absent(), 1, TimeUnit.HOURS)
                .join();
    try {
      for (FailurePolicy failurePolicy : FailurePolicy.values()) {
        String spec = failurePolicy == FailurePolicy.FAIL ? "" : "failurePolicy: Ignore";
        JsonNode response =
            withConfigMaps(
                PolicyEngine.builder().executor(executor),
                hangs,
                spec,
                Deadline.after(Duration.ofMillis(300)));
        assertThat(response.get("allowed").booleanValue())
            .isEqualTo(failurePolicy == FailurePolicy.IGNORE);
        assertThat(response.toString()).contains("timeout)");
      }
    } finally {
      executor.shutdownNow();
    }
  }

  @Test
  void anExpiredDeadlineMakesEveryRuleAnError() throws Exception {
    String passes = ", validate: {failureAction: Enforce, pattern: {kind: Pod}}";
    AdmissionWebhook.Answer answer =
        webhook(policy("p", "", "name: a" + passes, "name: b" + passes))
            .validate(creation(), Deadline.after(Duration.ZERO));
    assertThat(response(answer).get("allowed").booleanValue()).isFalse();
    assertThat(answer.decision().orElseThrow().results())
        .extracting(RuleResult::status)
        .containsExactly(Status.ERROR, Status.ERROR);
  }

  @Test
  void aResourceTooDeepForTheStackIsAnErrorAndNoException() {
    JsonNode deep = Json.object();
    for (int i = 0; i < 200_000; i++) {
      deep = Json.array().add(deep);
    }
    JsonNode pod = Json.with(POD, List.of("spec", "deep"), deep);
    assertThat(
            Fixtures.result(
                    "validate: {deny: {conditions: [{key: '{{ to_string(request.object) }}', operator: Equals, value: x}]}}",
                    pod)
                .status())
        .isEqualTo(Status.ERROR);
  }

  @Test
  void damagedRequestsAndFailingSourcesAlwaysGetAWholeAnswerWhosePatchApplies() {
    Random random = new Random(20261225);
    PolicyEngine engine =
        PolicyEngine.builder()
            .configMaps(
                (namespace, name, deadline) ->
                    switch (random.nextInt(12)) {
                      case 0 -> Lookup.failed("down");
                      case 1 -> Lookup.absent();
                      case 2 -> null;
                      case 3 -> throw new OutOfMemoryError("pretended");
                      default -> Lookup.found(damaged(Fixtures.yaml("data: {kind: Pod}"), random));
                    })
            .build();
    AdmissionWebhook webhook =
        webhook(
                engine,
                policy("m", "", MUTATES)
                    + policy(
                        "v",
                        "failurePolicy: Ignore",
                        READS_CONFIG_MAP,
                        "name: s, validate: {failureAction: Enforce, podSecurity: {level: baseline, version: latest}}"))
            .build();
    JsonNode original = JsonText.parse(update(POD), Limits.defaults());
    int patches = 0;
    int denials = 0;

    for (int i = 0; i < 5_000; i++) {
      ObjectNode request = Json.object().put("uid", UID);
      request.setAll(Json.shallowCopy(damaged(original.get("request"), random)));
      byte[] body =
          JsonText.bytes(Json.with(original, List.of("request"), request.put("uid", UID)));
      int afterUid = new String(body, UTF_8).indexOf(UID) + UID.length() + 1;
      switch (random.nextInt(8)) {
        case 0 -> body = Arrays.copyOf(body, afterUid + random.nextInt(body.length - afterUid));
        case 1 ->
            body[afterUid + random.nextInt(body.length - afterUid)] = (byte) random.nextInt(256);
        default -> {}
      }
      AdmissionWebhook.Answer answer = answer(webhook, body);
      JsonNode response = response(answer);
      if (answer.allowed() && answer.decision().isPresent()) {
        Decision decision = answer.decision().get();
        assertThat(patched(decision.request().resource(), response))
            .isEqualTo(decision.patchedResource());
      }
      patches += response.has("patch") ? 1 : 0;
      denials += answer.allowed() ? 0 : 1;
    }

    assertThat(List.of(patches, denials))
        .as("both outcomes are exercised")
        .allMatch(count -> count > 500);
  }

  private static AdmissionWebhook.Answer answer(AdmissionWebhook webhook, byte[] body) {
    try {
      return webhook.mutateAndValidate(body, soon());
    } catch (MalformedReviewException e) {
      throw new AssertionError(new String(body, UTF_8), e);
    }
  }

  /** Replaces a few values with one of another type, and drops a few. */
  private static JsonNode damaged(JsonNode node, Random random) {
    if (random.nextInt(30) == 0) {
      return List.of(
              NullNode.getInstance(),
              Json.object(),
              Json.array(),
              IntNode.valueOf(7),
              TextNode.valueOf("{{ x }}"),
              BooleanNode.TRUE)
          .get(random.nextInt(6));
    }
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(element -> array.add(damaged(element, random)));
      return array;
    }
    ObjectNode object = Json.object();
    node.properties().stream()
        .filter(field -> random.nextInt(40) > 0)
        .forEach(field -> object.set(field.getKey(), damaged(field.getValue(), random)));
    return node.isObject() ? object : node;
  }

  @TestFactory
  List<DynamicTest> everyRecordedRequestIsDecided() throws IOException {
    AdmissionWebhook webhook =
        webhook(
            policy(
                    "m",
                    "",
                    "name: m, match: {resources: {kinds: ['*']}}, mutate: {patchStrategicMerge: {metadata: {labels: {seen: 'yes'}}}}")
                + policy(
                    "v",
                    "emitWarning: true",
                    "name: v, match: {resources: {kinds: ['*/*']}}, validate: {message: '{{ request.operation }}', deny: {}}"));
    try (Stream<Path> files = Files.list(Corpus.path("admission-reviews"))) {
      return files
          .sorted()
          .map(
              file ->
                  DynamicTest.dynamicTest(
                      file.getFileName().toString(),
                      () -> {
                        byte[] body = Files.readAllBytes(file);
                        JsonNode request = JsonText.parse(body, Limits.defaults()).get("request");
                        JsonNode response =
                            response(
                                webhook.mutateAndValidate(body, soon()),
                                request.get("uid").asText());
                        assertThat(Json.texts(response.path("warnings")))
                            .containsExactly("policy v.v: " + request.get("operation").asText());
                        assertThat(
                                patched(request.get("object"), response)
                                    .at("/metadata/labels/seen")
                                    .isTextual())
                            .isEqualTo(
                                request.get("object").isObject()
                                    && List.of("", "ephemeralcontainers")
                                        .contains(request.path("subResource").asText()));
                      }))
          .toList();
    }
  }
}
