package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.image.ImageSigner;
import dev.pratique.image.InMemoryRegistry;
import org.junit.jupiter.api.Test;

/** The CEL and image modules together, which do not depend on each other. */
class ImageValidatingPolicyTest {
  private static final String POLICY =
      """
      apiVersion: policies.kyverno.io/v1beta1
      kind: ImageValidatingPolicy
      metadata: {name: released}
      spec:
        validationActions: [Deny]
        matchConstraints:
          resourceRules:
          - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
        matchImageReferences: [{glob: "registry.example/*"}]
        attestors:
        - name: ci
          cosign:
            keyless:
              identities: [{subject: ci@example.com, issuer: "https://login.example"}]
        attestations: [{name: scan, intoto: {type: scan}}]
        validations:
        - expression: images.containers.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)
          message: unsigned
        - expression: >-
            images.containers.all(i,
              verifyAttestationSignatures(i, attestations.scan, [attestors.ci]) > 0
              && extractPayload(i, attestations.scan).predicate.clean)
          message: not scanned
      """;

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final PolicySet policies =
      PolicyEngine.builder()
          .extension(registry.settings())
          .build()
          .compile(Manifests.text(POLICY))
          .orElseThrow();

  private RuleResult result(String image) {
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: '%s'}]}}";
    return policies.evaluate(Request.create(pod.formatted(image))).results().get(0);
  }

  @Test
  void verifiesRealSignaturesAndAttestations() {
    ImageSigner ci = registry.newKeylessSigner("ci@example.com", "https://login.example");
    assertThat(result("registry.example/app:v1").status()).isEqualTo(Status.ERROR);
    String image = registry.push("registry.example/app:v1");
    assertThat(result(image).message()).isEqualTo("unsigned");
    ci.sign(image);
    assertThat(result(image).message()).isEqualTo("not scanned");
    ci.withBundles().attest(image, "scan", "{\"clean\":true}");
    assertThat(result(image).status()).isEqualTo(Status.PASS);

    int requests = registry.requestCount();
    assertThat(result(image).status()).isEqualTo(Status.PASS);
    assertThat(registry.requestCount()).isEqualTo(requests);
  }
}
