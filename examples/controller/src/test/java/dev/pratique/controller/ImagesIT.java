package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.KeyServer;
import dev.pratique.testing.RealRegistry;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The controller with a real registry, Vault and moto, whose keys real cosign signs with. */
class ImagesIT {
  @TempDir static Path folder;
  private static final Deque<AutoCloseable> started = new ArrayDeque<>();
  private static RealRegistry registry;
  private static KeyServer vault;
  private static KeyServer aws;
  private static TestServer tuf;
  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start() throws Exception {
    registry = closing(new RealRegistry(folder.resolve("registry"), true));
    vault = closing(KeyServer.vault(folder));
    aws = closing(KeyServer.aws(folder));
    tuf = closing(new TestServer());
    cluster = closing(new TestCluster());
    replica =
        cluster
            .replica(
                "--allow-registry=" + registry.host,
                "--allow-registry=" + tuf.host(),
                "--registry-mirror=registry.example=" + registry.host,
                "--tuf-mirror=" + tuf.url(),
                "--tuf-cache=" + folder.resolve("tuf"))
            .withEnvironment(vault.environment)
            .withEnvironment(aws.environment)
            .start()
            .awaitReady();
  }

  @AfterAll
  static void stop() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }

  private static <T extends AutoCloseable> T closing(T server) {
    started.push(server);
    return server;
  }

  /** Makes a namespace with the registry's pull Secret, and a policy for its Pods. */
  private static void enforce(String namespace, String attestor) throws IOException {
    cluster.namespace(namespace, "");
    cluster.plane.kubectl(
        "create",
        "secret",
        "docker-registry",
        "pull",
        "--namespace=" + namespace,
        "--from-file=.dockerconfigjson=" + registry.folder.resolve("config.json"));
    cluster.enforce(
        namespace,
        """
        rules:
          - name: by-us
            match: {any: [{resources: {kinds: [Pod], namespaces: [%s]}}]}
            verifyImages:
              - {imageReferences: ["*"], failureAction: Enforce, attestors: [{entries: [%s]}]}
        """
            .formatted(namespace, attestor));
  }

  private static TestCluster.Reply admit(String namespace, String image) {
    return cluster.send(
        "POST",
        pods(namespace) + "?dryRun=All",
        pod("app", image, "1Gi") + "  imagePullSecrets: [{name: pull}]");
  }

  private static void assertAdmittedUntil(
      String name, String key, KeyServer service, Executable replacement) throws Throwable {
    String image = registry.push(name);
    registry.run(
        "cosign generate-key-pair --output-key-prefix " + name + " --kms " + key,
        service.variables());
    registry.cosign("sign", false, "--key " + key + " " + image, service.variables());
    enforce(
        name,
        "{keys: {kms: '%s', rekor: {ignoreTlog: true, url: '%s'}}}".formatted(key, tuf.url()));

    // A loaded machine may take longer than one call to load a cloud's library.
    cluster.await("the signed image to be admitted", () -> admit(name, image).succeeded());
    assertThat(admit(name, "registry.example/" + name + ":v1").succeeded())
        .as("by its mirror")
        .isTrue();

    replacement.execute();
    cluster.await(
        "the image to be refused",
        () -> admit(name, image).message().contains("invalid signature"));
  }

  @Test
  void anImageSignedInVaultIsAdmittedUntilTheKeyIsRotated() throws Throwable {
    assertAdmittedUntil(
        "vault",
        "hashivault://release",
        vault,
        () -> vault.vault("transit/keys/release/rotate", "{}"));
  }

  @Test
  void anImageSignedInKmsIsAdmittedUntilTheAliasMoves() throws Throwable {
    assertAdmittedUntil(
        "aws",
        "awskms:///alias/release",
        aws,
        () -> {
          String key =
              aws.kms(
                  "CreateKey", "{\"KeyUsage\": \"SIGN_VERIFY\", \"KeySpec\": \"ECC_NIST_P256\"}");
          aws.kms(
              "UpdateAlias",
              "{\"AliasName\": \"alias/release\", \"TargetKeyId\": %s}"
                  .formatted(TestCluster.JSON.readTree(key).at("/KeyMetadata/KeyId")));
        });
  }

  @Test
  void loopbackIsOutOfReachAndAFailingRefreshShowsInTheMetrics() throws Exception {
    enforce("keyless", "{keyless: {subject: ci@example.com, issuer: 'https://login.example'}}");
    try (TestServer sidecar = new TestServer()) {
      assertThat(admit("keyless", sidecar.host() + "/app:v1").message())
          .contains("is a loopback address");
      assertThat(sidecar.requests).isEmpty();
    }

    // The built-in root has expired, and this mirror offers no newer one.
    String image = registry.push("keyless");
    cluster.await("the refusal", () -> admit("keyless", image).message().contains("expired"));
    assertThat(replica.metrics())
        .contains("pratique_tuf_refresh_failing{mirror=\"" + tuf.url() + "\"} 1.0");
  }
}
