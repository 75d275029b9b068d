package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.untagged;
import static dev.pratique.image.Policies.verifyImages;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pratique.Decision;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Image rules that meet in one request. */
class SeveralRulesTest {
  private static final String TAG = "registry.example/app:v1";
  private static final String PIN = rule("pin", "Pod", verifyImages("'required':false"));

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String pinned = registry.push(TAG);

  private String verify(String name, String pattern) {
    return rule(
        name, "Pod", verifyImages(attestors(key(signer))).replace("'*'", "'" + pattern + "'"));
  }

  private static String laterPolicy(String rule) {
    return policy(rule).replace("\"name\":\"p\"", "\"name\":\"q\"");
  }

  private Decision create(String... policies) {
    return compile(registry.settings(), policies).evaluate(Request.create(pod(TAG)));
  }

  /** The executor is one thread a task, or else runs each task at once. */
  private PolicyEngine.Builder engine(ImageRegistry source, boolean threads) {
    return PolicyEngine.builder()
        .executor(threads ? task -> new Thread(task).start() : Runnable::run)
        .extension(registry.settings().toBuilder().registry(source).build());
  }

  @Test
  void aPinTakesNoImageOutOfALaterRuleForTags() {
    String byTag = verify("r", "registry.example/app:*");
    assertThat(create(policy(PIN, byTag)).allowed()).isFalse();
    assertThat(create(policy(PIN), laterPolicy(byTag)).allowed()).isFalse();
    signer.sign(TAG);
    Decision decision = create(policy(PIN, byTag));
    assertThat(decision.allowed()).isTrue();
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isEqualTo(pinned);
  }

  @Test
  void theScopedAnnotationHasEachRulesVerdictInPlaceOfWhatThePodBrought() {
    signer.sign(TAG);
    String annotation = "kyverno.io/verify-images-scoped";
    String byStranger =
        rule(
            "s",
            "Pod",
            verifyImages(
                "'failureAction':'Audit','mutateDigest':false,"
                    + attestors(key(registry.newKeySigner()))));
    String namespaced =
        laterPolicy(verify("t", "*"))
            .replace("ClusterPolicy", "Policy")
            .replace("\"name\":\"q\"", "\"name\":\"q\",\"namespace\":\"shop\"");
    ObjectNode pod = pod(pinned);
    pod.withObject("/metadata/annotations")
        .put(annotation, "{\"version\":1,\"policies\":{\"/forged\":{}}}");

    Decision decision =
        compile(registry.settings(), policy(verify("r", "*"), byStranger), namespaced)
            .evaluate(Request.create(pod));

    assertThat(decision.patchedResource().at("/metadata/annotations").path(annotation).asText())
        .isEqualTo(
            "{'version':1,'policies':{'/p':{'r':{'G':'pass'},'s':{'G':'fail'}},'shop/q':{'t':{'G':'pass'}}}}"
                .replace('\'', '"')
                .replace("G", untagged(pinned)));
  }

  @Test
  void onlyALaterPolicyNamesTheDigest() {
    signer.sign(TAG);
    assertThat(
            results(
                create(policy(verify("r", "*"), verify("s", "*")), laterPolicy(verify("t", "*")))))
        .startsWith(
            "pass: verified image signatures for " + TAG,
            "pass: verified image signatures for " + TAG,
            "pass: verified image signatures for " + untagged(pinned));
  }

  @Test
  void theImagesOfAllRulesAreVerifiedSideBySide() {
    String[] images = {TAG, "registry.example/proxy:v1", "registry.example/agent:v1"};
    for (String image : images) {
      signer.sign(registry.push(image));
    }
    CountDownLatch all = new CountDownLatch(images.length);
    ImageRegistry waiting =
        request -> {
          all.countDown();
          return Uninterruptibles.awaitUninterruptibly(all, 5, TimeUnit.SECONDS)
              ? registry.fetch(request)
              : RegistryReply.failed("asked one after the other");
        };
    Decision decision =
        compile(
                engine(waiting, true),
                policy(verify("r", "*/app*"), verify("s", "*/proxy*")),
                laterPolicy(verify("t", "*/agent*")))
            .evaluate(Request.create(pod(images)));
    assertThat(decision.problems()).isEmpty();
    assertThat(registry.requestCount()).as("a tag, its signatures and a payload each").isEqualTo(9);
  }

  @Test
  void aRuleThatDoesNotApplyAsksForNothingAhead() {
    String never =
        "'preconditions':{'all':[{'key':'{{ request.namespace }}','operator':'Equals','value':'bank'}]},";
    compile(
            engine(registry, false),
            policy(PIN, rule("r", "Pod", never + verifyImages(attestors(key(signer))))))
        .evaluate(Request.create(pod(TAG)));
    assertThat(registry.requestCount()).as("the tag alone").isOne();
  }

  @Test
  void whatWasVerifiedAheadDoesNotCountForAnotherPinnedDigest() {
    signer.sign(TAG);
    AtomicBoolean first = new AtomicBoolean(true);
    ImageRegistry moving =
        request -> {
          RegistryReply reply = registry.fetch(request);
          if (first.getAndSet(false)) {
            registry.push(TAG);
          }
          return reply;
        };
    Decision decision =
        compile(engine(moving, false), policy(PIN, verify("r", "registry.example/app:*")))
            .evaluate(Request.create(pod(TAG)));
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isNotEqualTo(pinned);
    assertThat(decision.allowed()).isFalse();
  }
}
