package dev.pratique.testkit;

import static dev.pratique.testkit.PolicyAssertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.image.ImageSigner;
import dev.pratique.image.InMemoryRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests {@code verifyImages} with real signatures and no network. It needs engine-image. */
class ImagePolicyTest {
  static final InMemoryRegistry REGISTRY = InMemoryRegistry.create();

  @RegisterExtension
  static final PolicyExtension POLICIES =
      PolicyExtension.of(
          PolicyTester.builder(Manifests.classpath("signed-images.yaml"))
              .engine(engine -> engine.extension(REGISTRY.settings())));

  @Test
  void admitsAndPinsARelease(PolicyTester policies) {
    String pinned = REGISTRY.push("registry.example/app:v1");
    REGISTRY.newKeylessSigner("release@example.com", "https://login.example").sign(pinned);

    assertThat(policies.create(pod("registry.example/app:v1")))
        .passes()
        .hasValueAt("/spec/containers/0/image", pinned)
        .isMutatedIdempotently();
  }

  @Test
  void deniesAnotherSigner(PolicyTester policies) {
    String pinned = REGISTRY.push("registry.example/app:preview");
    REGISTRY.newKeylessSigner("intern@example.com", "https://login.example").sign(pinned);

    assertThat(policies.create(pod("registry.example/app:preview")))
        .isDenied()
        .failsRule("by-release")
        .withMessageContaining("subject mismatch");
  }

  @Test
  void takesATestKeyInPlaceOfTheRealOne() {
    ImageSigner signer = REGISTRY.newKeySigner();
    JsonNode policy = Manifests.classpath("signed-by-key.yaml").read().get(0).tree().deepCopy();
    ((ObjectNode) policy.findValue("keys")).put("publicKeys", signer.pem());
    PolicyTester.Builder tester = PolicyTester.builder(Manifests.trees(List.of(policy)));

    PolicyTester policies = tester.engine(engine -> engine.extension(REGISTRY.settings())).build();
    signer.sign(REGISTRY.push("registry.example/tool:v1"));
    REGISTRY.push("registry.example/tool:unsigned");

    assertThat(policies.create(pod("registry.example/tool:v1"))).passes();
    assertThat(policies.create(pod("registry.example/tool:unsigned"))).isDenied();
  }

  static String pod(String image) {
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: shop}
        spec: {containers: [{name: app, image: "%s"}]}
        """
        .formatted(image);
  }
}
