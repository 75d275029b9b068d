package dev.pratique.image.internal.sigstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SigstoreConformanceTest {
  private static final String IDENTITY =
      "https://github.com/sigstore-conformance/extremely-dangerous-public-oidc-beacon"
          + "/.github/workflows/extremely-dangerous-oidc-beacon.yml@refs/heads/main";
  private static final String ISSUER = "https://token.actions.githubusercontent.com";
  private static final Instant NOW = Instant.parse("2026-12-01T00:00:00Z");

  @TestFactory
  Stream<DynamicTest> judgesEveryBundle() throws IOException {
    List<Path> cases;
    try (Stream<Path> files =
        Files.list(Corpus.path("signatures/sigstore-conformance/bundle-verify"))) {
      cases = files.filter(Files::isDirectory).sorted().toList();
    }
    assertThat(cases).hasSize(70);
    return cases.stream()
        .map(
            folder ->
                KnownDifferences.test("sigstore/" + folder.getFileName(), () -> judge(folder)));
  }

  private static void judge(Path folder) throws IOException {
    if (folder.toString().endsWith("_fail")) {
      assertThatThrownBy(() -> verify(folder)).isInstanceOf(ImageException.class);
    } else {
      verify(folder);
    }
  }

  private static void verify(Path folder) throws IOException {
    Path publicRoot = Corpus.path("signatures/sigstore-java/trusted_root.json");
    TrustMaterial trust = TrustMaterial.parse(read(folder, "trusted_root.json", publicRoot));
    Digest artifact = Digest.of(read(folder, "artifact", folder.resolveSibling("a.txt")));
    String key = text(folder, "key.pub", "");
    SignedEntity bundle =
        Bundles.parse(Files.readAllBytes(folder.resolve("bundle.sigstore.json")), artifact);
    Optional<SigningCertificate> signer =
        new SigstoreVerifier(
                trust,
                key.isEmpty() ? null : Pem.publicKeys(key).get(0),
                null,
                null,
                Set.of(
                    SigstoreVerifier.Proof.TRANSPARENCY_LOG,
                    SigstoreVerifier.Proof.CERTIFICATE_LOG),
                SigstoreVerifier.LogSearch.NONE)
            .verify(bundle, NOW)
            .signer();
    if (bundle.content() instanceof DsseEnvelope envelope) {
      envelope.statementAbout(artifact);
    }
    if (key.isEmpty()) {
      assertThat(signer.orElseThrow().subjects()).contains(text(folder, "identity", IDENTITY));
      assertThat(signer.orElseThrow().issuer()).isEqualTo(text(folder, "issuer", ISSUER));
    }
  }

  private static byte[] read(Path folder, String name, Path otherwise) throws IOException {
    return Files.readAllBytes(
        Files.exists(folder.resolve(name)) ? folder.resolve(name) : otherwise);
  }

  private static String text(Path folder, String name, String otherwise) throws IOException {
    return Files.exists(folder.resolve(name))
        ? Files.readString(folder.resolve(name)).strip()
        : otherwise;
  }
}
