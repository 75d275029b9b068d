package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.verifying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.EvaluationOptions;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ExplanationTest {
  private static final String IMAGE = "registry.example/app:v1";

  @Test
  void saysOfEachSignatureWhyItWasOrWasNotAccepted() {
    InMemoryRegistry registry = InMemoryRegistry.create();
    registry.push(IMAGE);
    registry.newKeySigner().sign(IMAGE);
    for (String subject : List.of("intern@example.com", "ci@example.com", "late@example.com")) {
      registry.newKeylessSigner(subject, "https://login.example").sign(IMAGE);
    }
    PolicySet policies =
        compile(
            registry.settings(),
            verifying(
                attestors(
                    "{'keyless':{'subject':'ci@example.com','issuer':'https://login.example'}}")));
    Supplier<String> explain =
        () ->
            policies
                .evaluate(
                    Request.create(pod(IMAGE)), EvaluationOptions.defaults().withExplanation())
                .explanation()
                .orElseThrow()
                .toString();

    assertThat(explain.get())
        .containsSubsequence(
            IMAGE,
            "not accepted: no certificate found on signature",
            "not accepted: subject mismatch: expected ci@example.com, received intern@example.com",
            "accepted, signed by ci@example.com",
            "not examined, since one is enough");
    assertThat(explain.get())
        .contains("known from the cache", "accepted, signed by ci@example.com");
  }
}
