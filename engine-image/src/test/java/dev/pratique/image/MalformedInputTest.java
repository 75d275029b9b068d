package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.crypto.SignedTimestamp;
import dev.pratique.image.internal.host.ClusterSecrets;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.RegistryConnection;
import dev.pratique.image.internal.host.RegistryLogins;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.notary.Cbor;
import dev.pratique.image.internal.notary.NotaryEnvelope;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.notary.TestEnvelopes;
import dev.pratique.image.internal.registry.MemoryBudget;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.Bundles;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a registry sends, parsers and verifiers throw nothing but {@link ImageException}. */
class MalformedInputTest {
  private static final int ROUNDS = Integer.getInteger("pratique.fuzzRounds", 400);
  private static final List<JsonNode> ODD_VALUES =
      Stream.of(
              "null",
              "-1",
              "1e999",
              "true",
              "''",
              "'='",
              "'AA=='",
              "'MAA='",
              "'9223372036854775807'",
              "'\\n\\n'",
              "[]",
              "[[]]",
              "{}")
          .map(Policies::json)
          .toList();

  private final Random random = new Random(1);
  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final String image = registry.push("registry.example/app:v1");
  private final Digest digest = Digest.parse(image.split("@", 2)[1]);

  @Test
  void bundles() {
    registry.newKeylessSigner("a@example.com", "https://login.example").withBundles().sign(image);
    byte[] root = registry.trustedRoot().getBytes(UTF_8);
    mutate(attached(), bundle -> verify(bundle, digest, TrustMaterial.parse(root)));
    mutate(root, changed -> verify(attached(), digest, TrustMaterial.parse(changed)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rekor2-timestamp-with-embedded-cert", "rekor2-dsse-happy-path"})
  void bundlesWithTimestamps(String name) throws IOException {
    Path folder = Corpus.path("signatures/sigstore-conformance/bundle-verify/" + name);
    TrustMaterial trust =
        TrustMaterial.parse(Files.readAllBytes(folder.resolve("trusted_root.json")));
    Digest artifact = Digest.of(Files.readAllBytes(folder.resolveSibling("a.txt")));
    mutate(
        Files.readAllBytes(folder.resolve("bundle.sigstore.json")),
        bundle -> verify(bundle, artifact, trust));
  }

  @Test
  void notaryEnvelopes() throws Exception {
    ImageSigner notary = registry.newNotarySigner();
    notary.sign(image);
    TestCertificates.Holder signer = TestCertificates.signer(null, Instant.now());
    NotaryVerifier verifier =
        new NotaryVerifier(
            List.of(Pem.certificates(notary.pem()).get(0), signer.certificate()), List.of());
    mutate(
        attached(),
        jws ->
            verifier.verify(NotaryEnvelope.parse(NotaryEnvelope.JWS, jws), digest, Instant.now()));
    mutate(
        TestEnvelopes.cose(digest, Map.of(), signer),
        cose ->
            verifier.verify(
                NotaryEnvelope.parse(NotaryEnvelope.COSE, cose), digest, Instant.now()));
  }

  @Test
  void depthAndSizeAreBounded() {
    Map<String, Consumer<byte[]>> parsers =
        Map.of(
            "5b", json -> Bundles.parse(json, digest),
            "81", Cbor::parse,
            "c1", Cbor::parse,
            "9b7fffffffffffffff", Cbor::parse,
            "5a7fffffff", Cbor::parse,
            "3080", Pem::certificate,
            "2480", Pem::publicKey,
            "30803080", SignedTimestamp::parse);
    parsers.forEach(
        (hex, parser) -> {
          for (int length : List.of(60_000, 22_000_000)) {
            byte[] input = HexFormat.of().parseHex(hex.repeat(length / hex.length()));
            assertThatThrownBy(() -> parser.accept(input))
                .as(hex)
                .isInstanceOf(ImageException.class);
          }
        });
  }

  private static void verify(byte[] json, Digest artifact, TrustMaterial trust) {
    SignedEntity bundle = Bundles.parse(json, artifact);
    new SigstoreVerifier(
            trust,
            null,
            null,
            null,
            Set.of(SigstoreVerifier.Proof.TRANSPARENCY_LOG, SigstoreVerifier.Proof.CERTIFICATE_LOG),
            SigstoreVerifier.LogSearch.NONE)
        .verify(bundle, Instant.now());
    if (bundle.content() instanceof DsseEnvelope envelope) {
      envelope.statementAbout(artifact);
    }
  }

  private byte[] attached() {
    Repository repository = new Repository("registry.example", "app");
    SettingValues settings = ((SettingValues.Holder) registry.settings()).values();
    Requester requester =
        new Requester(
            RegistryAccess.of(Optional.empty(), Json.object()),
            Instant.now(),
            Deadline.after(Duration.ofDays(1)));
    RegistryReader reader =
        new RegistryReader(
            new RegistryConnection(
                settings, new RegistryLogins(settings, new ClusterSecrets(null, "")), requester),
            new MemoryBudget(0).share(requester.deadline()));
    return reader.blob(
        repository, reader.referrers(repository, digest, type -> true).get(0).onlyLayer());
  }

  private void mutate(byte[] valid, Consumer<byte[]> verifier) {
    verifier.accept(valid);
    int rejected = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        verifier.accept(
            valid[0] == '{' && round % 8 > 0
                ? JsonText.bytes(changed(Documents.object(valid, "input")))
                : changed(valid));
      } catch (ImageException expected) {
        rejected++;
      }
    }
    assertThat(rejected).isGreaterThan(ROUNDS / 2);
  }

  private byte[] changed(byte[] bytes) {
    byte[] copy = bytes.clone();
    copy[random.nextInt(random.nextBoolean() ? copy.length : Math.min(200, copy.length))] =
        (byte) random.nextInt();
    return random.nextInt(8) == 0 ? Arrays.copyOf(copy, random.nextInt(copy.length)) : copy;
  }

  /** Replaces one value, or changes the bytes that it holds in base64. */
  private JsonNode changed(JsonNode node) {
    if (!node.isEmpty() && random.nextInt(12) > 0) {
      int index = random.nextInt(node.size());
      if (node instanceof ArrayNode list) {
        list.set(index, changed(list.get(index)));
        return list;
      }
      String name = List.copyOf(node.properties()).get(index).getKey();
      return ((ObjectNode) node).set(name, changed(node.get(name)));
    }
    if (node.asText().matches("([A-Za-z0-9+/]{4}){5}[A-Za-z0-9+/]*=*") && random.nextInt(4) > 0) {
      return TextNode.valueOf(
          Base64.getEncoder().encodeToString(changed(Documents.base64(node.asText(), "input"))));
    }
    return ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
  }
}
