package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.SignatureVerifier;
import dev.pratique.image.spi.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The example in docs/guide/images.md. */
class CustomSourcesTest {
  @Test
  void aHostPlugsInItsOwnRegistryAndVerifier() {
    InMemoryRegistry http = InMemoryRegistry.create();
    ImageSigner signer = http.newKeySigner();
    signer.sign(http.push("mirror.example/signed:1"));
    http.push("mirror.example/unsigned:1");
    String reviewed = http.push("mirror.example/reviewed:1");
    Set<String> approved = Set.of(reviewed.substring(reviewed.indexOf('@') + 1));

    ImageRegistry mirror = request -> http.fetch(request.withRegistry("mirror.example"));
    SignatureVerifier verifier =
        request ->
            approved.contains(request.digest()) && request.attestationType().isEmpty()
                ? Verification.signed()
                : request.verifyBuiltIn();
    ImageSettings images = ImageSettings.builder().registry(mirror).verifier(verifier).build();
    PolicyEngine engine = PolicyEngine.builder().extension(images).build();

    String unlogged =
        "{'keys':{'rekor':{'ignoreTlog':true},'publicKeys':" + quoted(signer.pem()) + "}}";
    PolicySet policies =
        engine.compile(Manifests.text(verifying(attestors(unlogged)))).orElseThrow();
    assertThat(
            Stream.of("signed", "reviewed", "unsigned")
                .map(
                    name ->
                        policies
                            .evaluate(Request.create(pod("public.example/" + name + ":1")))
                            .allowed()))
        .containsExactly(true, true, false);
  }

  @Test
  void theManualShowsTheCodeAbove() throws IOException {
    String manual = Files.readString(Path.of("../docs/guide/images.md"));
    int start = manual.indexOf("```java", manual.indexOf("## A custom registry")) + 7;
    String example =
        manual.substring(start, manual.indexOf("```", start)).replaceAll("import .*;", "");
    assertThat(example.strip().lines()).hasSizeBetween(1, 10);
    assertThat(Files.readString(Path.of("src/test/java/dev/pratique/image/CustomSourcesTest.java")))
        .containsIgnoringWhitespaces(example);
  }

  @Test
  void aVerifierOfDigestsNeedsNoRegistry() {
    List<String> asked = new ArrayList<>();
    SignatureVerifier verifier =
        request -> {
          asked.add(request.type() + " " + request.repository() + " " + request.attestor());
          return Verification.rejected("not on the list");
        };
    PolicySet policies =
        compile(
            ImageSettings.builder().verifier(verifier).build(),
            verifying(attestors("{'keys':{'kms':'list://prod'}}")));
    Decision decision = policies.evaluate(Request.create(pod("nginx@sha256:" + "0".repeat(64))));
    assertThat(results(decision).get(0)).startsWith("fail").endsWith(".keys: not on the list");
    assertThat(asked)
        .singleElement()
        .asString()
        .startsWith("Cosign docker.io/library/nginx ")
        .contains("list://prod");
  }
}
