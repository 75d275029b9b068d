package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.resources;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.secret;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cache, shared fetches and deadlines. */
class CacheTest {
  private static final String TAG = "registry.example/app:v1";
  private static final EvaluationOptions MUTATE =
      EvaluationOptions.defaults().withPhases(Phase.MUTATE);

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String pinned = registry.push(TAG);
  private final String policy = verifying(attestors(key(signer)));
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeEach
  void sign() {
    signer.sign(TAG);
  }

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  private int callsToAdmit(PolicySet policies, String image) {
    int before = registry.requestCount();
    assertThat(policies.evaluate(Request.create(pod(image))).problems()).isEmpty();
    return registry.requestCount() - before;
  }

  private PolicySet concurrent(ImageRegistry source) {
    return compile(
        PolicyEngine.builder()
            .executor(threads)
            .extension(registry.settings().toBuilder().registry(source).build()),
        policy);
  }

  private RegistryReply after(CountDownLatch latch, RegistryRequest request) {
    try {
      return latch.await(20, TimeUnit.SECONDS)
          ? registry.fetch(request)
          : RegistryReply.failed("never released");
    } catch (InterruptedException e) {
      return RegistryReply.failed("interrupted");
    }
  }

  @Test
  void aVerifiedDigestNeedsNoRegistry() {
    PolicySet policies =
        compile(
            registry.settings(),
            verifying(
                "'attestors':[{'count':1,'entries':["
                    + key(registry.newKeySigner())
                    + ","
                    + key(signer)
                    + "]}]"));
    assertThat(callsToAdmit(policies, TAG)).isEqualTo(3);
    assertThat(callsToAdmit(policies, pinned)).isZero();
    assertThat(callsToAdmit(policies, TAG)).as("the tag alone is looked up").isOne();
  }

  @Test
  void aTagThatHasMovedIsVerifiedAgain() {
    PolicySet policies = compile(registry.settings(), policy);
    callsToAdmit(policies, TAG);
    String moved = registry.push(TAG);
    assertThat(policies.evaluate(Request.create(pod(TAG))).allowed()).isFalse();
    signer.sign(moved);
    assertThat(callsToAdmit(policies, TAG)).as("failures are not cached").isEqualTo(3);
  }

  @Test
  void aNewVersionOfThePolicyStartsAfresh() {
    PolicyEngine engine = PolicyEngine.builder().extension(registry.settings()).build();
    callsToAdmit(engine.compile(Manifests.text(policy)).orElseThrow(), pinned);
    PolicySet rotated =
        engine
            .compile(Manifests.text(verifying(attestors(key(registry.newKeySigner())))))
            .orElseThrow();
    assertThat(rotated.evaluate(Request.create(pod(pinned))).allowed()).isFalse();
  }

  @Test
  void soDoOtherValuesOfItsVariables() {
    signer.withAnnotations(Map.of("team", "shop")).sign(TAG);
    PolicySet policies =
        compile(
            registry.settings(),
            verifying(
                "'annotations':{'team':'{{ request.namespace }}'}," + attestors(key(signer))));
    callsToAdmit(policies, pinned);
    assertThat(callsToAdmit(policies, pinned)).isZero();
    assertThat(
            policies
                .evaluate(Request.create(with(pod(pinned), "metadata/namespace", "'bank'")))
                .allowed())
        .isFalse();
  }

  @Test
  void soDoesAnotherTrustedRoot() {
    AtomicReference<String> root = new AtomicReference<>(registry.trustedRoot());
    PolicySet policies =
        compile(registry.settings().toBuilder().trustedRoot(root::get).build(), policy);
    callsToAdmit(policies, pinned);
    root.set(InMemoryRegistry.create().trustedRoot());
    assertThat(policies.evaluate(Request.create(pod(pinned))).allowed()).isFalse();
  }

  @Test
  void aKeyThatIsReplacedInItsSecretCountsAtOnce() {
    ObjectNode secret = (ObjectNode) secret("kyverno", "signer", "cosign.pub", signer.pem());
    PolicySet policies =
        compile(
            PolicyEngine.builder().resources(resources(secret)).extension(registry.settings()),
            verifying(attestors("{'keys':{'secret':{'namespace':'kyverno','name':'signer'}}}")));
    callsToAdmit(policies, pinned);
    assertThat(callsToAdmit(policies, pinned)).isZero();

    secret.putObject("stringData").put("cosign.pub", registry.newKeySigner().pem());

    assertThat(policies.evaluate(Request.create(pod(pinned))).allowed()).isFalse();
  }

  @Test
  void conditionsAreJudgedForEachRequest() {
    signer.attest(TAG, "approval", "{\"namespace\":\"shop\"}");
    String condition =
        "'conditions':[{'all':[{'key':'{{ namespace }}','operator':'Equals','value':'{{ request.namespace }}'}]}]";
    PolicySet policies =
        compile(
            registry.settings(),
            verifying(
                "'attestations':[{'type':'approval',"
                    + attestors(key(signer))
                    + ","
                    + condition
                    + "}]"));
    callsToAdmit(policies, pinned);
    assertThat(callsToAdmit(policies, pinned)).isZero();
    assertThat(
            policies
                .evaluate(Request.create(with(pod(pinned), "metadata/namespace", "'bank'")))
                .allowed())
        .isFalse();
  }

  @Test
  void theCacheCanBeSwitchedOffAndIsBoundedInSize() {
    for (PolicySet policies :
        List.of(
            compile(registry.settings(), verifying("'useCache':false," + attestors(key(signer)))),
            compile(
                registry.settings().toBuilder().cache(100, Duration.ofHours(1)).build(), policy))) {
      callsToAdmit(policies, pinned);
      assertThat(callsToAdmit(policies, pinned)).isEqualTo(2);
    }
  }

  @Test
  void entriesExpire() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    InstantSource time = now::get;
    PolicySet policies =
        compile(
            PolicyEngine.builder()
                .extension(registry.settings())
                .clock(time.withZone(ZoneOffset.UTC)),
            policy);
    callsToAdmit(policies, pinned);
    now.set(now.get().plus(Duration.ofMinutes(59)));
    assertThat(callsToAdmit(policies, pinned)).isZero();
    now.set(now.get().plus(Duration.ofMinutes(2)));
    assertThat(callsToAdmit(policies, pinned)).isEqualTo(2);
  }

  @Test
  void aBackgroundScanVerifiesAfresh() {
    PolicySet policies = compile(registry.settings(), policy);
    int first = callsToAdmit(policies, pinned);
    policies.evaluate(Request.create(pod(pinned)), EvaluationOptions.backgroundScan());
    assertThat(registry.requestCount()).isEqualTo(2 * first);
  }

  @Test
  void twoHundredFirstRequestsMakeOneSetOfCalls() throws InterruptedException {
    CountDownLatch release = new CountDownLatch(1);
    PolicySet policies = concurrent(request -> after(release, request));
    AtomicInteger admitted = new AtomicInteger();
    List<Thread> callers =
        Stream.generate(
                () ->
                    new Thread(
                        () ->
                            admitted.addAndGet(
                                policies.evaluate(Request.create(pod(TAG))).allowed() ? 1 : 0)))
            .limit(200)
            .toList();
    callers.forEach(Thread::start);
    awaitWaiting(callers);
    release.countDown();
    for (Thread caller : callers) {
      caller.join();
    }
    assertThat(admitted).hasValue(200);
    assertThat(registry.requestCount()).as("the tag, its signatures and one payload").isEqualTo(3);
  }

  @Test
  void theImagesOfARequestAreVerifiedSideBySide() {
    String second = registry.push("registry.example/sidecar:v1");
    signer.sign(second);
    CountDownLatch both = new CountDownLatch(2);
    PolicySet policies =
        concurrent(
            request -> {
              both.countDown();
              return after(both, request);
            });
    assertThat(policies.evaluate(Request.create(pod(pinned, second))).problems()).isEmpty();
  }

  @Test
  void aRegistryThatHangsIsGivenUpOnAtTheDeadline() {
    CountDownLatch never = new CountDownLatch(1);
    Decision decision =
        concurrent(request -> after(never, request))
            .evaluate(
                Request.create(pod(pinned)),
                MUTATE.withDeadline(Deadline.after(Duration.ofMillis(500))));
    assertThat(decision.allowed()).isFalse();
    assertThat(results(decision))
        .singleElement()
        .asString()
        .startsWith("error")
        .endsWith("(limit: timeout)");
  }

  @Test
  void anotherRequestsEndIsNoAnswer() throws Exception {
    AtomicBoolean first = new AtomicBoolean(true);
    CountDownLatch asked = new CountDownLatch(1);
    PolicySet policies =
        concurrent(
            request -> {
              boolean hangs = first.getAndSet(false);
              asked.countDown();
              return hangs ? after(new CountDownLatch(1), request) : registry.fetch(request);
            });
    Thread impatient = new Thread(() -> policies.evaluate(Request.create(pod(pinned)), MUTATE));
    impatient.start();
    asked.await();
    FutureTask<Decision> decision =
        new FutureTask<>(() -> policies.evaluate(Request.create(pod(pinned))));
    Thread patient = new Thread(decision);
    patient.start();
    awaitWaiting(List.of(patient));
    impatient.interrupt();
    assertThat(decision.get().problems()).isEmpty();
  }

  private static void awaitWaiting(List<Thread> callers) throws InterruptedException {
    while (callers.stream()
        .anyMatch(caller -> caller.isAlive() && caller.getState() != Thread.State.TIMED_WAITING)) {
      Thread.sleep(5);
    }
  }
}
