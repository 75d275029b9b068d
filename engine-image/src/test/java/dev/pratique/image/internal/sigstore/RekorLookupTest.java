package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.testing.TestServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Request;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.Policies;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Entries of the public log, taken out of their bundles and served as Rekor's API has them. */
class RekorLookupTest {
  private Path vectors;
  private TestServer rekor;
  private ObjectNode bundle;
  private JsonNode entry;

  @BeforeEach
  void start() throws IOException {
    rekor = new TestServer();
    vectors = Corpus.path("signatures/sigstore-conformance/bundle-verify");
    bundle = read("happy-path-v0.3");
    entry = ((ObjectNode) bundle.get("verificationMaterial")).remove("tlogEntries").get(0);
  }

  @AfterEach
  void stop() {
    rekor.close();
  }

  private ObjectNode read(String name) throws IOException {
    return (ObjectNode)
        new ObjectMapper().readTree(vectors.resolve(name + "/bundle.sigstore.json").toFile());
  }

  private static String hex(JsonNode base64) {
    return HexFormat.of().formatHex(Base64.getDecoder().decode(base64.asText()));
  }

  private static String id(JsonNode logged) {
    return HexFormat.of()
        .formatHex(InclusionProof.leafHash(Documents.binary(logged, "canonicalizedBody")));
  }

  private static ObjectNode asRekorHasIt(JsonNode logged) {
    JsonNode proof = logged.get("inclusionProof");
    ObjectNode reply =
        Json.object()
            .put("body", logged.get("canonicalizedBody").asText())
            .put("integratedTime", logged.get("integratedTime").asLong())
            .put("logIndex", logged.get("logIndex").asLong())
            .put("logID", hex(logged.at("/logId/keyId")));
    ArrayNode hashes =
        reply
            .putObject("verification")
            .put(
                "signedEntryTimestamp",
                logged.at("/inclusionPromise/signedEntryTimestamp").asText())
            .putObject("inclusionProof")
            .put("logIndex", proof.get("logIndex").asLong())
            .put("treeSize", proof.get("treeSize").asLong())
            .put("rootHash", hex(proof.get("rootHash")))
            .put("checkpoint", proof.at("/checkpoint/envelope").asText())
            .putArray("hashes");
    proof.get("hashes").forEach(hash -> hashes.add(hex(hash)));
    return reply;
  }

  /** Judges the image when the log has this under the entry's identifier. */
  private String verdict(JsonNode served) throws IOException {
    rekor.handler =
        exchange ->
            reply(
                exchange,
                served != null
                        && exchange
                            .getRequestURI()
                            .getPath()
                            .equals("/api/v1/log/entries/" + id(entry))
                    ? 200
                    : 404,
                Json.object().set(id(entry), served).toString());
    Digest image = Digest.of(Files.readAllBytes(vectors.resolve("a.txt")));
    ImageSettings settings =
        ImageSettings.builder()
            .registry(
                Policies.serving(
                    image, Bundles.MEDIA_TYPE, Bundles.MEDIA_TYPE, JsonText.bytes(bundle)))
            .web(HttpRegistry.create())
            .trustedRoot(Corpus.path("signatures/sigstore-java/trusted_root.json"))
            .build();
    String signer =
        "{'keyless':{'subject':'https://github.com/sigstore-conformance/*','issuer':'https://*','rekor':{'url':'"
            + rekor.url()
            + "'}}}";
    return results(
            compile(settings, verifying("'type':'SigstoreBundle'," + attestors(signer)))
                .evaluate(Request.create(pod("registry.example/app@" + image))))
        .get(0);
  }

  @Test
  void aSignatureWithoutAnEntryIsLookedUp() throws IOException {
    assertThat(verdict(asRekorHasIt(entry))).startsWith("pass");
    assertThat(verdict(null)).startsWith("fail").contains("not found in transparency log");
  }

  @Test
  void whatTheLogAnswersIsVerified() throws IOException {
    assertThat(
            verdict(
                asRekorHasIt(entry)
                    .put("integratedTime", entry.get("integratedTime").asLong() + 1)))
        .endsWith("the log did not sign this entry");

    ObjectNode unproven = asRekorHasIt(entry);
    ((ArrayNode) unproven.at("/verification/inclusionProof/hashes")).remove(0);
    assertThat(verdict(unproven)).contains("the inclusion proof does not lead");

    assertThat(
            verdict(
                asRekorHasIt(
                    read("happy-path-intoto-in-dsse-v3")
                        .at("/verificationMaterial/tlogEntries/0"))))
        .endsWith("records another artifact, signature or signer");
  }

  @Test
  void anAttestationsEntryIsAskedForWhereRekorKeepsIt() throws IOException {
    JsonNode logged =
        read("happy-path-intoto-in-dsse-v3").at("/verificationMaterial/tlogEntries/0");
    JsonNode spec =
        Documents.object(Documents.binary(logged, "canonicalizedBody"), "the body").get("spec");

    assertThat(
            EntryIds.dsse(
                new Digest(Hash.SHA256, spec.at("/envelopeHash/value").asText()),
                new Digest(Hash.SHA256, spec.at("/payloadHash/value").asText()),
                spec.at("/signatures/0/signature").asText(),
                spec.at("/signatures/0/verifier").asText()))
        .isEqualTo(id(logged));
  }
}
