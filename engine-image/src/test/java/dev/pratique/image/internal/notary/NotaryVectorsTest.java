package dev.pratique.image.internal.notary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotaryVectorsTest {
  private static final Instant NOW = Instant.parse("2026-12-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "ca_valid_sig_env.json, NotationTestRoot.pem,",
    "jws_signature.sig,,",
    "cose_signature.sig,,",
    "jwsWithTimestamp.sig, TestTimestamp.crt,",
    "coseWithTimestamp.sig, TestTimestamp.crt,",
    "jwsWithTimestamp.sig, TestTimestamp.crt, globalsignRoot.cer",
    "coseWithTimestamp.sig, TestTimestamp.crt, globalsignRoot.cer",
    "jwsExpiredWithTimestamp.sig,, globalsignRoot.cer",
    "coseExpiredWithTimestamp.sig,, globalsignRoot.cer",
  })
  void accepts(String file, String root, String timestampRoot) throws IOException {
    assertThat(verify(file, root, timestampRoot, NOW).path()).isEqualTo(envelope(file).chain);
  }

  @ParameterizedTest
  @CsvSource({
    "ca_invalid_sig_env.json, NotationTestRoot.pem,, payload is not valid base64",
    "ca_expired_sig_env.json, NotationTestRoot.pem,, has expired on 2022-07-29",
    "sa_valid_sig_env.json, NotationTestRoot.pem,, notary.x509.signingAuthority",
    "ca_valid_sig_env.json, wabbit-networks.io.crt,, not produced by a trusted signer",
    "cose_signature.sig, NotationTestRoot.pem,, not produced by a trusted signer",
    "sig_env_with_metadata.json,,, but not at 2026",
    "jwsExpiredWithTimestamp.sig,,, but not at 2026",
    "coseExpiredWithTimestamp.sig,,, but not at 2026",
    "jwsWithTimestamp.sig, TestTimestamp.crt, NotationTestRoot.pem, unknown authority",
    "cose_signature.sig,, globalsignRoot.cer, no timestamp",
  })
  void rejects(String file, String root, String timestampRoot, String reason) {
    Corpus.path("signatures/notation-go");
    assertThatThrownBy(() -> verify(file, root, timestampRoot, NOW))
        .isInstanceOf(ImageException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void givesTheSignedMetadataWhileTheCertificateLasts() throws IOException {
    Instant then = Instant.parse("2023-01-11T19:00:00Z");
    JsonNode annotations = verify("sig_env_with_metadata.json", null, null, then).annotations();
    assertThat(annotations.path("io.wabbit-networks.buildId").asText()).isEqualTo("123");
  }

  /** Without a root, the envelope's own is trusted. */
  private static NotaryVerifier.Verified verify(
      String file, String root, String timestampRoot, Instant now) throws IOException {
    NotaryEnvelope envelope = envelope(file);
    String digest =
        Documents.object(envelope.payload, "payload").at("/targetArtifact/digest").asText();
    return new NotaryVerifier(
            root == null ? envelope.chain : certificates(root),
            timestampRoot == null ? List.of() : certificates(timestampRoot))
        .verify(envelope, Digest.parse(digest), now);
  }

  private static NotaryEnvelope envelope(String file) throws IOException {
    return NotaryEnvelope.parse(
        file.startsWith("cose") ? NotaryEnvelope.COSE : NotaryEnvelope.JWS, read(file));
  }

  private static List<X509Certificate> certificates(String file) throws IOException {
    String text = new String(read(file), ISO_8859_1);
    return text.contains("BEGIN") ? Pem.certificates(text) : List.of(Pem.certificate(read(file)));
  }

  private static byte[] read(String file) throws IOException {
    return Files.readAllBytes(Corpus.path("signatures/notation-go/" + file));
  }
}
