package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.KeyServer;
import dev.pratique.testing.RealRegistry;
import dev.pratique.testing.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The controller with a real registry, Vault and moto, in which real cosign makes the keys. */
class ImagesIT {
  @TempDir static Path folder;
  private static final Deque<AutoCloseable> started = new ArrayDeque<>();
  private static RealRegistry registry;
  private static KeyServer vault;
  private static KeyServer aws;
  private static TestServer tuf;
  private static ServerSocket proxy;
  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start() throws Exception {
    registry = closing(new RealRegistry(folder.resolve("registry"), true));
    vault = closing(KeyServer.vault(folder));
    aws = closing(KeyServer.aws(folder));
    tuf = closing(new TestServer());
    proxy = closing(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()));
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
            .withEnvironment(
                Map.of(
                    "HTTPS_PROXY",
                    "http://robot:s3cret@127.0.0.1:" + proxy.getLocalPort(),
                    "NO_PROXY",
                    "127.0.0.1"))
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

  /** Makes a namespace with a pull Secret that the controller may read, and a policy for it. */
  private static void enforce(String namespace, String attestor) throws IOException {
    cluster.namespace(namespace, "");
    cluster.plane.kubectl(
        "create",
        "secret",
        "docker-registry",
        "pull",
        "--namespace=" + namespace,
        "--from-file=.dockerconfigjson=" + registry.folder.resolve("config.json"));
    cluster.plane.kubectl(
        "create",
        "role",
        "pull",
        "-n",
        namespace,
        "--verb=get",
        "--resource=secrets",
        "--resource-name=pull");
    cluster.plane.kubectl(
        "create",
        "rolebinding",
        "pull",
        "-n",
        namespace,
        "--role=pull",
        "--serviceaccount=pratique:pratique");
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
      String name, String image, String key, Executable replacement) throws Throwable {
    enforce(
        name,
        "{keys: {kms: '%s', rekor: {ignoreTlog: true, url: '%s'}}}".formatted(key, tuf.url()));

    // A loaded machine may take longer than one call to load a cloud's library.
    cluster.await(
        "an answer in time",
        () -> !admit(name, image).message().matches("(?s).*(timeout|deadline).*"));
    TestCluster.Reply admitted = admit(name, image);
    assertThat(admitted.succeeded()).as(admitted.message()).isTrue();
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
    String key = "hashivault://release";
    String image = registry.push("vault");
    registry.run(
        "cosign generate-key-pair --output-key-prefix vault --kms " + key, vault.variables());
    registry.cosign("sign", false, "--key " + key + " " + image, vault.variables());

    assertAdmittedUntil(
        "vault", image, key, () -> vault.vault("transit/keys/release/rotate", "{}"));
  }

  @Test
  void anImageSignedInKmsIsAdmittedUntilTheAliasMoves() throws Throwable {
    String alias = "awskms:///alias/release";
    String image = registry.push("aws");
    registry.run(
        "cosign generate-key-pair --output-key-prefix aws --kms " + alias, aws.variables());
    // `cosign sign` sends a digest, which moto would hash again. So moto gets cosign's payload.
    registry.write("payload", registry.run("cosign generate " + image));
    String signed =
        aws.kms(
            "Sign",
            "{\"KeyId\": \"alias/release\", \"SigningAlgorithm\": \"ECDSA_SHA_256\", \"Message\": \"%s\"}"
                .formatted(
                    Base64.getEncoder().encodeToString(registry.read("payload").getBytes(UTF_8))));
    registry.write("signature", TestCluster.JSON.readTree(signed).get("Signature").asText());
    registry.run("cosign attach signature --payload payload --signature signature " + image);

    assertAdmittedUntil(
        "aws",
        image,
        alias,
        () -> {
          String key =
              aws.kms(
                  "CreateKey", "{\"KeyUsage\": \"SIGN_VERIFY\", \"KeySpec\": \"ECC_NIST_P256\"}");
          // moto fails on UpdateAlias.
          aws.kms("DeleteAlias", "{\"AliasName\": \"alias/release\"}");
          aws.kms(
              "CreateAlias",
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

  @Test
  void logsInToTheProxyThatItsEnvironmentNames() throws Exception {
    enforce(
        "proxied",
        "{keys: {secret: {namespace: pratique, name: none}, rekor: {ignoreTlog: true}}}");
    CompletableFuture<TestCluster.Reply> reply =
        CompletableFuture.supplyAsync(() -> admit("proxied", "outside.example/app:v1"));

    proxy.setSoTimeout(60_000);
    try (ServerSocket listening = proxy;
        Socket connection = listening.accept()) {
      BufferedReader head =
          new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
      assertThat(head.lines().takeWhile(line -> !line.isEmpty()).toList())
          .contains(
              "CONNECT outside.example:443 HTTP/1.1",
              "Proxy-Authorization: Basic cm9ib3Q6czNjcmV0");
    }
    assertThat(reply.get().succeeded()).isFalse();
  }
}
