package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.internal.value.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ManifestsRuleTest {
  private static final String YAML =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {mode: safe}\n";
  private static final String FAILED =
      "fail: manifest verification failed; verifiedCount 0; requiredCount 1; message .attestors[0].entries[0].keys: ";
  private static final JsonNode UNSIGNED = Manifests.text(YAML).read().get(0).tree();

  private KeyPair keys;
  private KeyPair others;

  @BeforeEach
  void makeKeys() throws GeneralSecurityException {
    keys = TestCertificates.keys("EC");
    others = TestCertificates.keys("EC");
  }

  private static String entry(KeyPair keys) {
    return "{'keys':{'publicKeys':"
        + quoted(Pem.write("PUBLIC KEY", keys.getPublic().getEncoded()))
        + "}}";
  }

  private static String verdict(String fields, JsonNode resource) {
    PolicySet policies =
        compile(
            PolicyEngine.builder(),
            policy(rule("r", "ConfigMap", "'validate':{'manifests':{" + fields + "}}")));
    return results(policies.evaluate(Request.create(resource))).get(0);
  }

  private static JsonNode signed(byte[] message, KeyPair... signers) throws Exception {
    ObjectNode annotations =
        Json.object()
            .put("cosign.sigstore.dev/message", Base64.getEncoder().encodeToString(gzip(message)));
    for (int i = 0; i < signers.length; i++) {
      byte[] signature = TestCertificates.sign(signers[i], "SHA256withECDSA", message);
      annotations.put(
          "cosign.sigstore.dev/signature" + (i == 0 ? "" : "_" + i),
          Base64.getEncoder().encodeToString(signature));
    }
    return Json.with(UNSIGNED, List.of("metadata", "annotations"), annotations);
  }

  private JsonNode signed() throws Exception {
    return signed(YAML.getBytes(UTF_8), keys);
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  @Test
  void admitsWhatWasSignedWithTheFieldsThatAClusterAdds() throws Exception {
    JsonNode stored =
        with(
            with(
                with(signed(), "metadata/namespace", "'shop'"),
                "metadata/managedFields",
                "[{'manager':'x'}]"),
            "binaryData",
            "{}");
    assertThat(verdict(attestors(entry(keys)), stored))
        .isEqualTo(
            "pass: verified manifest signatures; manifest verification succeeded; verifiedCount 1; requiredCount 1; message singed by a valid signer: ");
  }

  @Test
  void findsTheResourceInAnArchiveOfSeveral() throws Exception {
    byte[] file = (YAML.replace("settings", "another") + "---\n" + YAML).getBytes(UTF_8);
    ByteBuffer tar = ByteBuffer.allocate(2048).put("all.yaml".getBytes(UTF_8));
    tar.put(124, Integer.toOctalString(file.length).getBytes(UTF_8))
        .put(257, "ustar".getBytes(UTF_8))
        .put(512, file);
    assertThat(
            verdict(attestors(entry(keys), entry(others)), signed(gzip(tar.array()), keys, others)))
        .startsWith("pass")
        .contains("verifiedCount 2");
  }

  @Test
  void listsWhatDiffers() throws Exception {
    assertThat(verdict(attestors(entry(keys)), with(signed(), "data", "{'extra':'1'}")))
        .isEqualTo(
            FAILED
                + "failed to verify signature. diff found; "
                + json(
                    "{'items':[{'key':'data.extra','values':{'after':'1','before':null}},{'key':'data.mode','values':{'after':null,'before':'safe'}}]}"));
  }

  @Test
  void ignoresTheFieldsThatThePolicyNamesForThisObject() throws Exception {
    JsonNode changed = with(signed(), "data/mode", "'fast'");
    Function<String, String> ignoringFor =
        kind ->
            verdict(
                "'ignoreFields':[{'objects':[{'kind':'"
                    + kind
                    + "'}],'fields':['data.*']}],"
                    + attestors(entry(keys)),
                changed);
    assertThat(ignoringFor.apply("Config*")).startsWith("pass");
    assertThat(ignoringFor.apply("Secret")).startsWith("fail");
  }

  @Test
  void aFieldIsNotIgnoredForHavingStatusInItsName() throws Exception {
    assertThat(verdict(attestors(entry(keys)), with(signed(), "data/status.sh", "'curl'")))
        .startsWith("fail")
        .contains("data.status.sh");
  }

  @Test
  void saysWhatIsMissing() throws Exception {
    assertThat(verdict(attestors(entry(keys)), UNSIGNED))
        .isEqualTo(FAILED + "YAML manifest not found for this resource: message not found");
    assertThat(verdict(attestors(entry(keys)), signed(YAML.getBytes(UTF_8))))
        .isEqualTo(FAILED + "failed to verify signature: signature not found");
    assertThat(verdict("'annotationDomain':'example.com'," + attestors(entry(keys)), signed()))
        .endsWith("message not found");
  }

  @Test
  void aWrongSignatureDeniesEvenIfErrorsAreIgnored() throws Exception {
    String policy =
        with(
                json(
                    policy(
                        rule(
                            "r",
                            "ConfigMap",
                            "'validate':{'manifests':{" + attestors(entry(others)) + "}}"))),
                "spec/failurePolicy",
                "'Ignore'")
            .toString();
    Decision decision = compile(PolicyEngine.builder(), policy).evaluate(Request.create(signed()));
    assertThat(decision.allowed()).isFalse();
    assertThat(verdict(attestors(entry(others)), signed()))
        .startsWith(
            "error: error occurred during manifest verification: .attestors[0].entries[0].keys: failed to verify signature: verification failed for 1 signature.");
  }

  @Test
  void aMessageThatUnpacksWithoutEndIsRefused() throws Exception {
    assertThat(verdict(attestors(entry(keys)), signed(new byte[20_000_000], keys)))
        .startsWith("error")
        .endsWith("larger than 10000000 bytes");
  }

  @Test
  void leavesDeletionsAndDryRunsAlone() {
    PolicySet policies =
        compile(
            PolicyEngine.builder(),
            policy(
                rule(
                    "r",
                    "ConfigMap",
                    "'validate':{'manifests':{" + attestors(entry(keys)) + "}}")));
    assertThat(policies.evaluate(Request.delete(UNSIGNED)).results()).isEmpty();
    assertThat(results(policies.evaluate(Request.create(UNSIGNED).withDryRun())))
        .containsExactly("pass: allowed because of DryRun request");
  }
}
