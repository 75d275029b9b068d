package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keyless, bundle and Notary attestors, and the trust that they need. */
class SignerKindsTest {
  private static final String TAG = "registry.example/app:v1";
  private static final String WORKFLOW = "https://git.example/shop/app/release.yml@refs/heads/main";
  private static final String ISSUER = "https://login.example";
  private static final String IDENTITY = "'subject':'" + WORKFLOW + "','issuer':'" + ISSUER + "'";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner keyless = registry.newKeylessSigner(WORKFLOW, ISSUER);

  @BeforeEach
  void push() {
    registry.push(TAG);
  }

  private String verdict(String fields) {
    return verdict(PolicyEngine.builder().extension(registry.settings()), fields);
  }

  private static String verdict(PolicyEngine.Builder engine, String fields) {
    return results(compile(engine, verifying(fields)).evaluate(Request.create(pod(TAG)))).get(0);
  }

  private static String keyless(String fields) {
    return attestors("{'keyless':{'rekor':{'url':'https://log.example'}," + fields + "}}");
  }

  @Test
  void matchesIdentitiesByWildcardAndExpression() {
    keyless.sign(TAG);
    assertThat(
            verdict(keyless("'subject':'https://git.example/shop/*','issuer':'https://login.*'")))
        .startsWith("pass");
    assertThat(
            verdict(
                keyless("'subjectRegExp':'/heads/(main|next)$','issuerRegExp':'^https://login'")))
        .startsWith("pass");
    assertThat(verdict(keyless("'subjectRegExp':'/tags/'")))
        .endsWith(".keyless: subject mismatch: expected /tags/, received " + WORKFLOW);
    assertThat(verdict(keyless("'subject':'*','issuer':'https://other.example'")))
        .endsWith("issuer mismatch: expected https://other.example, received " + ISSUER);
  }

  @Test
  void matchesExtensions() {
    keyless.sign(TAG);
    assertThat(
            verdict(
                keyless(
                    IDENTITY + ",'additionalExtensions':{'1.3.6.1.4.1.57264.1.1':'https://*'}")))
        .startsWith("pass");
    assertThat(
            verdict(keyless(IDENTITY + ",'additionalExtensions':{'githubWorkflowTrigger':'push'}")))
        .endsWith("extension mismatch: expected push for key githubWorkflowTrigger, received ");
    assertThat(verdict(keyless(IDENTITY + ",'additionalExtensions':{'colour':'*'}")))
        .endsWith("invalid certificate extension colour");
  }

  @Test
  void identityAndAnnotationsHaveToBeOnOneSignature() {
    keyless.sign(TAG);
    registry
        .newKeylessSigner("stranger@example.com", ISSUER)
        .withAnnotations(Map.of("env", "prod"))
        .sign(TAG);
    assertThat(verdict("'annotations':{'env':'prod'}," + keyless(IDENTITY)))
        .endsWith("no signature matched the required annotations");
  }

  @Test
  void theLogVouchesForACertificateThatHasExpired() {
    keyless.sign(TAG);
    PolicyEngine.Builder later =
        PolicyEngine.builder()
            .extension(registry.settings())
            .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(1)));
    assertThat(verdict(later, keyless(IDENTITY))).startsWith("pass");
    assertThat(
            verdict(
                later,
                attestors(
                    "{'keyless':{'rekor':{'url':'https://log.example','ignoreTlog':true},"
                        + IDENTITY
                        + "}}")))
        .endsWith("expected a signed timestamp to verify an expired certificate");
  }

  @Test
  void keysInThePolicyReplaceThoseOfTheTrustedRoot() {
    keyless.sign(TAG);
    String stranger = quoted(registry.newKeySigner().pem());
    assertThat(verdict(keyless(IDENTITY + ",'ctlog':{'pubkey':" + stranger + "}")))
        .endsWith("no valid SCT from a trusted log");
    assertThat(
            verdict(
                attestors(
                    "{'keyless':{'rekor':{'url':'https://log.example','pubkey':"
                        + stranger
                        + "},"
                        + IDENTITY
                        + "}}")))
        .endsWith("the log did not sign this entry");
    assertThat(verdict(keyless(IDENTITY + ",'roots':" + quoted(registry.newNotarySigner().pem()))))
        .endsWith("signed by unknown authority");
  }

  @Test
  void anotherSigstoreIsNotTrusted() {
    keyless.sign(TAG);
    ImageSettings other =
        InMemoryRegistry.create().settings().toBuilder().registry(registry).build();
    assertThat(verdict(PolicyEngine.builder().extension(other), keyless(IDENTITY)))
        .startsWith("fail")
        .endsWith("not from a trusted transparency log");
  }

  @Test
  void withoutATrustedRootTheRuleIsAnError() {
    keyless.sign(TAG);
    PolicyEngine.Builder engine =
        PolicyEngine.builder().extension(ImageSettings.builder().registry(registry).build());
    assertThat(verdict(engine, keyless(IDENTITY)))
        .startsWith("error")
        .contains("no certificate authority is trusted");
    assertThat(verdict(engine, attestors(key(registry.newKeySigner()))))
        .startsWith("error")
        .contains("no transparency log is trusted");
  }

  @Test
  void readsATrustedRootFromAFile(@TempDir Path folder) throws IOException {
    keyless.sign(TAG);
    Path file =
        Files.writeString(folder.resolve("root.json"), "\uFEFF" + registry.trustedRoot() + "\r\n");
    ImageSettings settings = ImageSettings.builder().registry(registry).trustedRoot(file).build();
    assertThat(verdict(PolicyEngine.builder().extension(settings), keyless(IDENTITY)))
        .startsWith("pass");
    Files.writeString(file, "{}");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageSettings.builder().trustedRoot(file))
        .withMessage(file + ": unsupported mediaType \"\" of a trusted root");
  }

  @Test
  void bundlesCountOnlyUnderTheirType() {
    ImageSigner signer = registry.newKeySigner();
    keyless.withBundles().withAnnotations(Map.of("env", "prod")).sign(TAG);
    signer.withBundles().sign(TAG);
    String type = "'type':'SigstoreBundle',";
    assertThat(verdict(keyless(IDENTITY))).endsWith("no signatures found");
    assertThat(verdict(type + "'annotations':{'env':'prod'}," + keyless(IDENTITY)))
        .startsWith("pass");
    assertThat(verdict(type + "'annotations':{'env':'test'}," + keyless(IDENTITY)))
        .startsWith("fail");
    assertThat(verdict(type + keyless("'subject':'*'"))).endsWith("needs a subject and an issuer");
    assertThat(
            verdict(
                type + keyless(IDENTITY + ",'additionalExtensions':{'githubWorkflowRef':'main'}")))
        .contains("extension mismatch");
    assertThat(verdict(type + attestors(key(signer)))).startsWith("pass");
    assertThat(verdict(type + attestors(key(registry.newKeySigner()))))
        .contains("sigstore bundle verification failed: no matching signatures found");
  }

  @Test
  void verifiesNotarySignatures() {
    ImageSigner notary = registry.newNotarySigner();
    Function<ImageSigner, String> trusting =
        signer ->
            "'type':'Notary',"
                + attestors("{'certificates':{'cert':" + quoted(signer.pem()) + "}}");
    assertThat(verdict(trusting.apply(notary)))
        .startsWith("fail")
        .contains(".attestors[0].entries[0]: failed to verify ", "no signature is associated with");
    notary.sign(TAG);
    assertThat(verdict(trusting.apply(notary))).startsWith("pass");
    assertThat(verdict(trusting.apply(registry.newNotarySigner())))
        .endsWith("signature is not produced by a trusted signer");
    assertThat(verdict("'annotations':{'env':'prod'}," + trusting.apply(notary)))
        .endsWith("no signature matched the required annotations");
  }
}
