package dev.pratique.image;

import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.internal.extension.image.GivenImages;
import dev.pratique.spi.ExtensionSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The {@code imageRegistry} context entry. */
class RegistryEntryTest {
  private final InMemoryRegistry registry = InMemoryRegistry.create();

  private static List<String> say(
      ExtensionSettings settings, String image, String jmesPath, String text) {
    String context =
        "'context':[{'name':'data','imageRegistry':{'reference':'{{ request.object.spec.containers[0].image }}','jmesPath':'"
            + jmesPath
            + "'}}],";
    String validate =
        "'validate':{'message':'"
            + text
            + "','deny':{'conditions':{'all':[{'key':'{{ to_string(data || `0`) }}','operator':'NotEquals','value':'-'}]}}}";
    return results(
        compile(
                PolicyEngine.builder().extension(settings),
                policy(rule("r", "Pod", context + validate), rule("s", "Pod", context + validate)))
            .evaluate(Request.create(pod(image))));
  }

  @Test
  void describesAnImageAndFetchesItOnceForAllRules() {
    String digest = registry.push("nginx:1", "{\"config\":{\"User\":\"101\"}}").split("@", 2)[1];
    String text =
        "{{data.image}} {{data.resolvedImage}} {{data.repository}} {{data.identifier}} {{data.configData.config.User}} {{length(data.manifest.layers)}}";
    assertThat(say(registry.settings(), "nginx:1", "", text))
        .hasSize(2)
        .containsOnly(
            "fail: nginx:1 index.docker.io/library/nginx@" + digest + " library/nginx 1 101 1");
    assertThat(registry.requestCount()).isEqualTo(2);
  }

  @Test
  void appliesItsExpressionToDataThatTheHostGave() {
    GivenImages given = new GivenImages(Map.of("nginx:1", json("{'config':{'os':'linux'}}")));
    assertThat(say(given, "nginx:1", "configData.os", "is {{data}}"))
        .containsOnly("fail: is linux");
  }

  @Test
  void aMissingImageOrRegistryIsAnError() {
    assertThat(say(registry.settings(), "nginx:2", "", "x").get(0))
        .startsWith("error")
        .contains("failed to fetch image descriptor: nginx:2");
    assertThat(say(ImageSettings.builder().build(), "nginx:2", "", "x").get(0))
        .startsWith("error: the rule needs an image registry");
  }
}
