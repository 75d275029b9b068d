package dev.pratique.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosticsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {attestor: {cuont: 1, entries: [{keys: {kms: a://b}}]}} | error unknown-field 11:38 `cuont` is not a field of a nested attestor (use count, entries)
          {attestor: {entries: [{keys: {kms: a://b, ctlog: {tsa: x}}}]}} | error unknown-field 11:76 `tsa` is not a field of a nested attestor (use ignoreSCT, pubkey, tsaCertChain)
          {keys: {publicKeys: oops}} | warning invalid-value 11:27 failed to load public key from PEM: no PEM-encoded public key found (nothing can satisfy this attestor)
          {keyless: {rekor: {url: x}}} | warning missing-field 11:27 `keyless` names no signer, so anybody's signature satisfies it (give a `subject` and an `issuer`)
          """)
  void ofAnAttestor(String entry, String expected) {
    assertThat(verifying("imageReferences: ['*']", "attestors: [{entries: [" + entry + "]}]"))
        .containsExactly(expected);
  }

  @Test
  void ofAnEntry() {
    assertThat(verifying("imageReferences: ['*']", "mutateDigest: true"))
        .containsExactly(
            "warning missing-field 10:3 with no `attestors`, this admits a new image only if another rule verifies it (set `required: false` if the rule is only to pin digests)");
  }

  @Test
  void ofAnAttestationByAnybody() {
    assertThat(verifying("imageReferences: ['*']", "attestations: [{type: scan}]"))
        .containsExactly(
            "warning missing-field 11:18 the attestation has no `attestors`, so anybody's satisfies it (name who has to have signed it)");
  }

  @Test
  void ofAnOlderFieldWithoutEffect() {
    assertThat(
            verifying(
                "imageReferences: ['*']",
                "roots: x\n  attestors: [{entries: [{keys: {kms: a://b}}]}]"))
        .containsExactly(
            "warning conflicting-fields 11:3 `roots` here does not apply to `attestors` or `key` (move it into a `keyless` attestor)");
  }

  @Test
  void ofManifests() {
    assertThat(diagnostics("validate:\n  manifests: {dryRun: {enable: true}}"))
        .containsExactly(
            "error missing-field 10:3 `manifests` has no `attestors` (name who has to have signed)",
            "warning unsupported 10:24 the resource is compared with its manifest without a dry run (list the fields that the API server fills in under `ignoreFields`)");
  }

  private static List<String> verifying(String first, String second) {
    return diagnostics("verifyImages:\n- " + first + "\n  " + second);
  }

  /** Columns count from the start of the rule's fields. */
  private static List<String> diagnostics(String body) {
    String policy =
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          validationFailureAction: Enforce
          rules:
          - name: r
            match: {any: [{resources: {kinds: [Pod]}}]}
        """
            + body.indent(4);
    return PolicyEngine.create().compile(Manifests.text(policy)).diagnostics().stream()
        .map(
            one ->
                "%s %s %s:%s %s (%s)"
                    .formatted(
                        one.isError() ? "error" : "warning",
                        one.code(),
                        one.position().line(),
                        one.position().column() - 4,
                        one.message(),
                        one.help()))
        .toList();
  }
}
