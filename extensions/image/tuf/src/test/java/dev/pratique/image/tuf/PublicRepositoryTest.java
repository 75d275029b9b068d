package dev.pratique.image.tuf;

import static dev.pratique.image.tuf.TestMirror.sha256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy of Sigstore's public repository, and a bundle that its public services made. */
class PublicRepositoryTest {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: signed}
      spec:
        rules:
          - name: keyless
            match: {any: [{resources: {kinds: [Pod]}}]}
            verifyImages:
              - imageReferences: ["*"]
                type: SigstoreBundle
                failureAction: Enforce
                attestors:
                  - entries:
                      - keyless:
                          subject: https://github.com/sigstore-conformance/*
                          issuer: https://token.actions.githubusercontent.com
      """;

  @TempDir Path cache;
  private TestMirror mirror;
  private Path corpus;
  private String target;

  @BeforeEach
  void serve() throws IOException {
    mirror = new TestMirror();
    corpus = Corpus.path("sigstore-tuf");
    for (int version = 1; version <= 15; version++) {
      copy(version + ".root.json", "metadata/root_history/" + version + ".root.json");
    }
    copy("timestamp.json", "metadata/timestamp.json");
    copy("165.snapshot.json", "metadata/snapshot.json");
    copy("14.targets.json", "metadata/targets.json");
    String root = Files.readString(corpus.resolve("targets/trusted_root.json"));
    target = "targets/" + sha256(root) + ".trusted_root.json";
    mirror.files.put(target, root);
  }

  @AfterEach
  void stop() {
    mirror.close();
  }

  private void copy(String name, String path) throws IOException {
    mirror.files.put(name, Files.readString(corpus.resolve(path)));
  }

  /** Judges an image whose manifest is the artifact that the bundle signs. */
  private Decision judge(TufRoots roots) throws IOException {
    Path vectors = Corpus.path("signatures/sigstore-conformance/bundle-verify");
    String digest = "sha256:" + sha256(Files.readString(vectors.resolve("a.txt")));
    String bundle = Files.readString(vectors.resolve("happy-path-v0.3/bundle.sigstore.json"));
    String referrer =
        """
        {"artifactType": "application/vnd.dev.sigstore.bundle.v0.3+json",
         "subject": {"digest": "%s"}, "layers": [{"digest": "sha256:%s"}]}
        """
            .formatted(digest, sha256(bundle));
    ImageRegistry registry =
        request ->
            RegistryReply.found(
                (switch (request.kind()) {
                      case REFERRERS ->
                          "{\"manifests\": [{\"digest\": \"sha256:%s\"}]}"
                              .formatted(sha256(referrer));
                      case MANIFEST -> referrer;
                      case BLOB -> bundle;
                    })
                    .getBytes(UTF_8));
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: 'registry.example/a@%s'}]}}";
    return PolicyEngine.builder()
        .clock(mirror.clock())
        .extension(ImageSettings.builder().registry(registry).web(mirror.web).tuf(roots).build())
        .build()
        .compile(Manifests.text(POLICY))
        .orElseThrow()
        .evaluate(Request.create(Manifests.text(pod.formatted(digest)).read().get(0).tree()));
  }

  private void assertRefused(String reason) throws IOException {
    Decision decision = judge(mirror.client(cache).build());

    assertThat(decision.allowed()).isFalse();
    assertThat(decision.results().get(0).message()).contains("through TUF failed", reason);
  }

  @Test
  void aKeylessBundleVerifiesUnderTheRootThatTheBuiltInOneLeadsTo() throws IOException {
    TufRoots roots = mirror.client(cache).build();

    assertThat(judge(roots).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.PASS);
    assertThat(mirror.server.requests).contains("GET /11.root.json", "GET /15.root.json");
    assertThat(roots.status().get(0).expiry()).contains(Instant.parse("2026-08-28T19:25:56Z"));
  }

  @Test
  void followsTheRotationsSinceAnOlderRoot() throws IOException {
    String fifth = corpus.resolve("metadata/root_history/5.root.json").toString();

    assertThat(judge(mirror.client(cache).root(fifth).build()).problems()).isEmpty();
    assertThat(mirror.server.requests).contains("GET /6.root.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"13.root.json", "timestamp.json", "165.snapshot.json", "14.targets.json"})
  void tamperedMetadataIsRefused(String file) throws IOException {
    mirror.files.compute(
        file, (name, text) -> text.replaceFirst("\"expires\": \"20", "\"expires\": \"21"));

    assertRefused("signed by enough keys");
  }

  @Test
  void aTamperedTargetIsRefused() throws IOException {
    mirror.files.compute(
        target, (name, text) -> text.replace("rekor.sigstore.dev", "rekor.sigstore.net"));

    assertRefused("hash");
  }

  @Test
  void anExpiredCopyIsRefused() throws IOException {
    mirror.now = Instant.parse("2026-08-29T00:00:00Z");

    assertRefused("expired");
  }

  @Test
  void aCopyThatIsRolledBackToAnOlderRootIsRefused() throws IOException {
    copy("15.root.json", "metadata/root_history/14.root.json");
    assertRefused("version");

    mirror.files.remove("15.root.json");
    assertRefused("expired");
  }
}
