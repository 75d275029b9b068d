package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Request;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An image stays inside a rule's patterns however its name is written. */
class SpellingsTest {
  private final InMemoryRegistry registry = InMemoryRegistry.create();

  @ParameterizedTest
  @CsvSource({
    "reg.example/app:*, reg.example/app:v1, true",
    "reg.example/*, reg.example:443/app:v1, false",
    "reg.example/*, REG.example/app:v1, false",
    "docker.io/acme/*, index.docker.io/acme/app:v1, false"
  })
  void anUnsignedImageIsRefused(String pattern, String image, boolean withDigest) {
    String pinned = registry.push(image);
    String checks =
        "'verifyImages':[{'imageReferences':['"
            + pattern
            + "'],"
            + attestors(key(registry.newKeySigner()))
            + "}]";
    String written = withDigest ? image + pinned.substring(pinned.indexOf('@')) : image;

    Decision decision =
        compile(registry.settings(), policy(rule("r", "Pod", checks)))
            .evaluate(Request.create(pod(written)));

    assertThat(decision.allowed()).isFalse();
    assertThat(results(decision).get(0)).endsWith("no signatures found");
  }
}
