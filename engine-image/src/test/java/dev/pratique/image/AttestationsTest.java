package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.untagged;
import static dev.pratique.image.Policies.verifying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.image.spi.SignatureVerifier;
import dev.pratique.image.spi.Verification;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class AttestationsTest {
  private static final String TAG = "registry.example/app:v1";
  private static final String SCAN = "https://example.test/scan/v1";
  private static final String CLEAN =
      ",'conditions':[{'all':[{'key':'{{ findings }}','operator':'Equals','value':0,'message':'{{ image.name }} has {{ findings }}'}]}]";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String pinned = registry.push(TAG);

  private String verdict(String fields) {
    return results(
            compile(registry.settings(), verifying(fields)).evaluate(Request.create(pod(TAG))))
        .get(0);
  }

  private static String scan(String fields) {
    return "'attestations':[{'type':'" + SCAN + "'," + fields + "}]";
  }

  @Test
  void everyStatementOfTheTypeHasToMeetTheConditions() {
    signer.attest(TAG, SCAN, "{\"findings\":0}");
    signer.attest(TAG, "https://example.test/other", "{\"findings\":9}");
    registry.newKeySigner().attest(TAG, SCAN, "{\"findings\":9}");
    assertThat(verdict(scan(attestors(key(signer)) + CLEAN)))
        .isEqualTo("pass: verified image attestations for " + TAG);
    signer.attest(TAG, SCAN, "{\"findings\":2}");
    assertThat(verdict(scan(attestors(key(signer)) + CLEAN)))
        .endsWith(
            "attestation checks failed for " + TAG + " and predicate " + SCAN + ": app has 2");
  }

  @Test
  void aSignatureComesFirstAndNamesTheDigest() {
    signer.attest(TAG, SCAN, "{\"findings\":0}");
    String fields = attestors(key(signer)) + "," + scan(attestors(key(signer)));
    assertThat(verdict(fields)).endsWith("no signatures found");
    signer.sign(TAG);
    assertThat(verdict(fields))
        .isEqualTo("pass: verified image attestations for " + untagged(pinned));
  }

  @Test
  void aFieldThatThePredicateLacksFails() {
    signer.attest(TAG, SCAN, "{}");
    assertThat(verdict(scan(attestors(key(signer)) + CLEAN)))
        .startsWith("fail")
        .contains("failed to check attestations", "findings");
  }

  @Test
  void soDoesOneInAConditionThatIsNotReached() {
    signer.attest(TAG, SCAN, "{}");
    String either =
        ",'conditions':[{'any':[{'key':1,'operator':'Equals','value':1},{'key':'{{ nope.x }}','operator':'Equals','value':1}]}]";
    assertThat(verdict(scan(attestors(key(signer)) + either)))
        .contains(
            "failed to substitute variables in attestation conditions: failed to resolve nope.x at path /0/any/1/key: ");
  }

  @Test
  void aPredicateAddsToAVariableOfTheSameName() {
    signer.attest(TAG, SCAN, "{\"image\":{\"built\":\"today\"}}");
    String both =
        ",'conditions':[{'all':[{'key':'{{ image.tag }} {{ image.built }}','operator':'Equals','value':'v1 today'}]}]";
    assertThat(verdict(scan(attestors(key(signer)) + both))).startsWith("pass");
  }

  @Test
  void anEntryIsNumberedAfterItsAttestation() {
    signer.attest(TAG, SCAN, "{}");
    String by = attestors(key(signer));
    assertThat(
            verdict("'attestations':[{'type':'" + SCAN + "'," + by + "},{'type':'x'," + by + "}]"))
        .contains(" .attestations[1].attestors[0].entries[1].keys: ");
  }

  @Test
  void theOlderRootsLimitAnAttestationWithoutAttestors() throws Exception {
    registry
        .newKeylessSigner("anybody@example.com", "https://login.example")
        .attest(TAG, SCAN, "{}");
    String any = scan("'conditions':[]");
    assertThat(verdict(any)).startsWith("pass");
    assertThat(
            verdict(
                "'roots':" + quoted(TestCertificates.authority("ours", null).pem()) + "," + any))
        .contains("unknown authority");
  }

  @Test
  void aPredicateCannotSpeakForTheRequest() {
    signer.attest(TAG, SCAN, "{\"request\":{\"namespace\":\"trusted\"}}");
    String condition =
        ",'conditions':[{'all':[{'key':'{{ request.namespace }}','operator':'Equals','value':'trusted'}]}]";
    assertThat(verdict(scan(attestors(key(signer)) + condition)))
        .contains("attestation checks failed");
  }

  @Test
  void nestedSetsAndSeveralKeysCountAsForSignatures() {
    ImageSigner second = registry.newKeySigner();
    signer.attest(TAG, SCAN, "{\"findings\":0}");
    registry
        .newKeylessSigner("stranger@example.com", "https://login.example")
        .attest(TAG, SCAN, "{\"findings\":0}");
    assertThat(verdict(scan(attestors("{'attestor':{'entries':[" + key(second) + "]}}"))))
        .startsWith("fail");
    assertThat(verdict(scan(attestors("{'attestor':{'entries':[" + key(signer) + "]}}"))))
        .startsWith("pass");
    assertThat(
            verdict(
                scan(
                    attestors(
                        "{'keys':{'publicKeys':" + quoted(signer.pem() + second.pem()) + "}}"))))
        .contains("verifiedCount: 1, requiredCount: 2");
  }

  @Test
  void theOlderFieldsNameTheSignerOfTheAttestations() {
    signer.attest(TAG, SCAN, "{\"findings\":0}");
    assertThat(
            verdict(
                "'key':"
                    + quoted(signer.pem())
                    + ",'attestations':[{'predicateType':'"
                    + SCAN
                    + "'"
                    + CLEAN
                    + "}]"))
        .startsWith("pass");
  }

  @Test
  void validateReadsAttestationsByName() {
    signer.attest(TAG, "https://example.test/other", "{\"findings\":0}");
    signer.attest(TAG, SCAN, "{\"findings\":3}");
    Function<Integer, String> denyingAbove =
        limit ->
            scan("'name':'scan'," + attestors(key(signer)))
                + ",'validate':{'message':'{{ scan.findings }} findings','deny':{'conditions':{'all':[{'key':'{{ scan.findings }}','operator':'GreaterThan','value':"
                + limit
                + "}]}}}";
    assertThat(verdict(denyingAbove.apply(2)))
        .isEqualTo("fail: validation in verifyImages failed: 3 findings");
    assertThat(verdict(denyingAbove.apply(3)))
        .isEqualTo("pass: verifyImages validation is passed in r rule");
  }

  @Test
  void anAttestationThatCannotBeReadIsNotPassedOver() {
    signer.attest(TAG, SCAN, "{\"findings\":0}");
    signer.attest(TAG, SCAN, "{\"findings\":7}");
    AtomicInteger blobs = new AtomicInteger();
    ImageRegistry flaky =
        request ->
            request.kind() == RegistryRequest.Kind.BLOB && blobs.incrementAndGet() == 2
                ? RegistryReply.failed("reset")
                : registry.fetch(request);
    PolicySet policies =
        compile(
            registry.settings().toBuilder().registry(flaky).build(),
            verifying(scan(attestors(key(signer)) + CLEAN)));
    assertThat(results(policies.evaluate(Request.create(pod(TAG)))).get(0))
        .startsWith("error")
        .endsWith("reset");
  }

  @Test
  void readsBundlesAndNotaryReferrers() {
    ImageSigner notary = registry.newNotarySigner();
    signer.withBundles().attest(TAG, SCAN, "{\"findings\":0}");
    registry.newNotarySigner().attest(TAG, SCAN, "{\"findings\":0,\"by\":\"stranger\"}");
    String byNotary =
        "'type':'Notary',"
            + scan(attestors("{'certificates':{'cert':" + quoted(notary.pem()) + "}}") + CLEAN);
    assertThat(verdict("'type':'SigstoreBundle'," + scan(attestors(key(signer)) + CLEAN)))
        .startsWith("pass");
    assertThat(verdict(byNotary)).startsWith("fail").endsWith("not produced by a trusted signer");
    notary.attest(TAG, SCAN, "{\"findings\":0}");
    assertThat(verdict(byNotary)).startsWith("pass");
    notary.attest(TAG, SCAN, "{\"findings\":1}");
    assertThat(verdict(byNotary)).endsWith("app has 1");
  }

  @Test
  void aNameStandsForTheNewestStatementOfAnyAttestor() {
    String oldKey = "{'keys':{'kms':'test://old'}}";
    String newKey = "{'keys':{'kms':'test://new'}}";
    SignatureVerifier scans =
        request -> {
          int findings = request.attestor().toString().contains("new") ? 7 : 0;
          return Verification.attested(
              List.of(
                  Policies.json(
                      "{'predicateType':'"
                          + SCAN
                          + "','predicate':{'findings':"
                          + findings
                          + "}}")),
              Instant.ofEpochSecond(1_700_000_000 + findings));
        };
    for (String set :
        List.of(
            "'count':1,'entries':[" + oldKey + "," + newKey + "]",
            "'entries':[" + newKey + "," + oldKey + "]")) {
      String policy =
          verifying(
              scan("'name':'scan','attestors':[{" + set + "}]")
                  + ",'validate':{'message':'{{ scan.findings }} findings','deny':{'conditions':{'all':[{'key':'{{ scan.findings }}','operator':'GreaterThan','value':0}]}}}");

      assertThat(
              results(
                  compile(registry.settings().toBuilder().verifier(scans).build(), policy)
                      .evaluate(Request.create(pod(TAG)))))
          .startsWith("fail: validation in verifyImages failed: 7 findings");
    }
  }
}
