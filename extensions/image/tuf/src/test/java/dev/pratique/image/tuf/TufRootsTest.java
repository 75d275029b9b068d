package dev.pratique.image.tuf;

import static dev.pratique.image.tuf.TestMirror.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.image.spi.TrustedRootSource;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.spi.WebClient;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refreshing and caching, with a repository that changes. */
class TufRootsTest {
  @TempDir Path folder;
  private TestMirror mirror;
  private PrivateRepository repository;

  @BeforeEach
  void publish() throws Exception {
    mirror = new TestMirror();
    repository = new PrivateRepository(mirror, true);
    repository.publish(2, "second");
  }

  @AfterEach
  void stop() {
    mirror.close();
  }

  private TufRoots.Builder client() throws IOException {
    Path root = Files.writeString(folder.resolve("root.json"), repository.initialRoot);
    return mirror.client(folder.resolve("cache")).root(root.toString());
  }

  @Test
  void followsANewKeyAndANewRootInTheBackgroundAlsoWithoutACache() throws Exception {
    try (TufRoots roots =
        client()
            .cacheFolder(Files.createFile(folder.resolve("no-folder")))
            .refreshEvery(Duration.ofMillis(50))
            .build()) {
      assertThat(mirror.find(roots).value()).contains("second");

      repository.rotateKey();
      repository.publish(3, "third");

      await(() -> mirror.find(roots).value().orElseThrow().equals("third"));
    }
  }

  @Test
  void thePublicRepositoryStartsFromItsOwnRootWhateverTheHostsIs() throws Exception {
    // Only the private repository's files are served, under the public one's name.
    WebClient renamed =
        (address, maxBytes, deadline) ->
            mirror.web.get(URI.create(mirror.server.url() + address.getPath()), maxBytes, deadline);
    try (TufRoots roots = client().build()) {
      assertThat(
              roots
                  .find(TufRepository.PUBLIC, renamed, Deadline.after(Duration.ofMinutes(1)))
                  .failure())
          .isPresent();
    }
  }

  @Test
  void onceLoadedNoRequestWaitsForTheMirror() throws Exception {
    TufRoots roots = client().build();
    mirror.find(roots);
    int requests = mirror.server.requests.size();

    assertThat(roots.find(TufRepository.DEFAULT, mirror.web, Deadline.after(Duration.ZERO)).value())
        .contains("second");
    assertThat(mirror.server.requests).hasSize(requests);
  }

  @Test
  void theLastGoodRootServesUntilItExpires() throws Exception {
    mirror.find(client().build());
    mirror.isDown = true;
    TufRoots restarted = client().build();

    assertThat(mirror.find(restarted).value()).contains("second");
    assertThat(failure(restarted)).contains("503");
    assertThat(mirror.find(restarted).value()).contains("second");

    mirror.now = mirror.now.plus(Duration.ofDays(7));
    assertThat(mirror.find(restarted).failure().orElseThrow()).contains("503");
  }

  @Test
  void aMirrorThatIsFrozenGivesNothingPastItsExpiry() throws Exception {
    mirror.find(client().build());
    mirror.now = mirror.now.plus(Duration.ofDays(8));

    assertThat(mirror.find(client().build()).failure().orElseThrow()).contains("expired");
  }

  @Test
  void aRollbackIsRefusedAlsoAfterARestartAndTheCachesExpiry() throws Exception {
    mirror.find(client().build());
    repository.publish(1, "first");
    TufRoots restarted = client().build();

    assertThat(mirror.find(restarted).value()).contains("second");
    assertThat(failure(restarted)).contains("version");

    mirror.now = mirror.now.plus(Duration.ofDays(8));
    repository.publish(1, "first");
    assertThat(mirror.find(client().build()).failure().orElseThrow()).contains("version");
  }

  @Test
  void aRetiredKeyStaysRetiredThoughTheRefreshThatSawItFailed() throws Exception {
    repository.rotateKey();
    assertThat(mirror.find(client().build()).failure().orElseThrow())
        .contains("signed by enough keys");

    mirror.files.remove("2.root.json");
    assertThat(mirror.find(client().build()).failure().orElseThrow())
        .contains("signed by enough keys");
  }

  @Test
  void theCacheIsVerifiedLikeAMirror() throws Exception {
    mirror.find(client().build());
    Base64.Encoder base64 = Base64.getEncoder();
    try (Stream<Path> files = Files.list(folder.resolve("cache"))) {
      Path file = files.findFirst().orElseThrow();
      String genuine = base64.encodeToString("second".getBytes(UTF_8));
      assertThat(file).content().contains(genuine);
      Files.writeString(
          file,
          Files.readString(file).replace(genuine, base64.encodeToString("forged".getBytes(UTF_8))));
    }

    assertThat(mirror.find(client().build()).value()).contains("second");
  }

  @Test
  void worksWithoutConsistentSnapshots() throws Exception {
    mirror.files.clear();
    repository = new PrivateRepository(mirror, false);
    repository.publish(1, "plain");

    assertThat(mirror.find(client().build()).value()).contains("plain");
  }

  @Test
  void readsAMirrorInAFolder() throws Exception {
    Files.createDirectories(folder.resolve("copy/targets"));
    for (Map.Entry<String, String> file : mirror.files.entrySet()) {
      Files.writeString(folder.resolve("copy/" + file.getKey()), file.getValue());
    }

    assertThat(
            mirror.find(client().mirror(folder.resolve("copy").toUri().toString()).build()).value())
        .contains("second");
    assertThat(mirror.server.requests).isEmpty();
  }

  @Test
  void anInitialRootDoesNotComeOverPlainHttp() throws Exception {
    TufRepository named = TufRepository.of("", "", mirror.server.url() + "/1.root.json");

    assertThat(
            client()
                .build()
                .find(named, mirror.web, Deadline.after(Duration.ofMinutes(1)))
                .failure()
                .orElseThrow())
        .endsWith("over HTTPS");
  }

  @ParameterizedTest
  @CsvSource({
    "ImageValidatingPolicy, PASS, success",
    "NamespacedImageValidatingPolicy, ERROR, may name no `tuf` repository"
  })
  void aClusterWidePolicyNamesItsOwnRepository(String kind, Status status, String message)
      throws Exception {
    InMemoryRegistry registry = InMemoryRegistry.create();
    String image = registry.push("registry.example/app:v1");
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(image);
    repository.publish(3, registry.trustedRoot());
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: %s
        metadata: {name: signed, namespace: shop}
        spec:
          matchConstraints:
            resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
          attestors:
            - name: ci
              cosign:
                keyless: {identities: [{subject: ci@example.com, issuer: "https://login.example"}]}
                tuf: {mirror: "%s", root: {data: "%s"}}
          validations:
            - expression: images.containers.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)
        """
            .formatted(
                kind,
                mirror.server.url(),
                Base64.getEncoder().encodeToString(repository.initialRoot.getBytes(UTF_8)));
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop}, spec: {containers: [{name: a, image: '%s'}]}}";
    TufRoots roots = mirror.client(folder).mirror(mirror.server.url() + "/the-hosts").build();

    Decision decision =
        PolicyEngine.builder()
            .extension(
                ImageSettings.builder().registry(registry).web(mirror.web).tuf(roots).build())
            .build()
            .compile(Manifests.text(policy))
            .orElseThrow()
            .evaluate(Request.create(Manifests.text(pod.formatted(image)).read().get(0).tree()));

    assertThat(decision.results())
        .singleElement()
        .satisfies(
            result -> {
              assertThat(result.message()).contains(message);
              assertThat(result.status()).isEqualTo(status);
            });
  }

  @Test
  void theManualsSettingsFollowAPrivateRepository() throws Exception {
    InMemoryRegistry registry = InMemoryRegistry.create();
    registry.newKeylessSigner("a@b", "c").sign(registry.push("registry.example/app:1"));
    mirror.now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    repository = new PrivateRepository(mirror, true);
    repository.publish(1, registry.trustedRoot());
    String url = mirror.server.url();
    String rootFile =
        Files.writeString(folder.resolve("root.json"), repository.initialRoot).toString();
    Path cache = folder.resolve("cache");

    TufRoots roots = TufRoots.builder().mirror(url).root(rootFile).cacheFolder(cache).build();
    ImageSettings images =
        ImageSettings.builder().registry(HttpRegistry.create()).tuf(roots).build();

    PolicySet policies =
        PolicyEngine.builder()
            .extension(images.toBuilder().web(mirror.web).registry(registry).build())
            .build()
            .compile(
                Manifests.text(
                    Samples.policy(
                        "p",
                        "Pod",
                        "verifyImages: [{imageReferences: ['*'], failureAction: Enforce, attestors: [{entries: [{keyless: {subject: a@b, issuer: c}}]}]}]")))
            .orElseThrow();
    assertThat(
            policies
                .evaluate(Request.create(Manifests.text(Samples.pod("a", "")).read().get(0).tree()))
                .results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.PASS);
  }

  @Test
  void isFoundOnTheClassPath() {
    assertThat(ServiceLoader.load(TrustedRootSource.class))
        .singleElement()
        .isInstanceOf(TufRoots.class);
  }

  /** Waits for the refresh that follows the loading of the cache to fail. */
  private static String failure(TufRoots roots) throws InterruptedException {
    await(() -> roots.status().get(0).failure().isPresent());
    return roots.status().get(0).failure().orElseThrow();
  }
}
