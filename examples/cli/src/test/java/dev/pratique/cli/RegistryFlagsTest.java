package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.Deadline;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --registry} and {@code --trusted-root}, against a registry on loopback. */
class RegistryFlagsTest extends Workspace {
  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private HttpServer server;
  private String host;
  private String pinned;
  private Path policy;
  private Path root;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v2/app/", this::serve);
    server.start();
    host = "127.0.0.1:" + server.getAddress().getPort();
    pinned = registry.push(host + "/app:signed");
    registry.push(host + "/app:unsigned");
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(pinned);
    root = file("trusted_root.json", registry.trustedRoot());
    policy =
        policy(
            "signed",
            """
    verifyImages:
    - imageReferences: ["*"]
      failureAction: Enforce
      attestors:
      - entries:
        - keyless:
            subject: ci@example.com
            issuer: https://login.example
            rekor: {url: "https://rekor.example"}
    """);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    var kind = path[3].equals("blobs") ? RegistryRequest.Kind.BLOB : RegistryRequest.Kind.MANIFEST;
    RegistryReply reply =
        registry.fetch(
            RegistryRequest.of(kind, host, "app", path[4], Deadline.after(Duration.ofMinutes(1))));
    exchange.sendResponseHeaders(reply.kind() == RegistryReply.Kind.FOUND ? 200 : 404, 0);
    exchange.getResponseBody().write(reply.content());
    exchange.close();
  }

  private String podWith(String tag) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: c, image: '%s/app:%s'}]}}\n"
        .formatted(tag, host, tag);
  }

  @Test
  void applyVerifiesAndWritesWhatItPinned() {
    Path output = folder.resolve("out");
    Run run =
        Run.withInput(
            podWith("signed") + "---\n" + podWith("unsigned"),
            "apply",
            policy,
            "-r",
            "-",
            "--registry",
            "--trusted-root",
            root,
            "-o",
            output,
            "-p",
            "--output-format",
            "json");
    assertThat(run.json().findValuesAsText("message"))
        .contains(
            "verified image signatures for " + host + "/app:signed",
            "failed to verify image "
                + host
                + "/app:unsigned: .attestors[0].entries[0].keyless: no signatures found");
    assertThat(output.resolve("signed-mutated.yaml")).content(UTF_8).contains(pinned);
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void reviewPatchesInTheDigest() {
    String review =
        """
    apiVersion: admission.k8s.io/v1
    kind: AdmissionReview
    request:
      uid: u-1
      operation: CREATE
      kind: {group: "", version: v1, kind: Pod}
      resource: {group: "", version: v1, resource: pods}
      object:\s"""
            + podWith("signed");
    JsonNode response =
        Run.withInput(
                review, "review", policy, "--request", "-", "--registry", "--trusted-root", root)
            .json()
            .get("response");
    assertThat(response.get("allowed").asBoolean()).as("%s", response).isTrue();
    assertThat(Base64.getDecoder().decode(response.get("patch").asText()))
        .asString(UTF_8)
        .contains(pinned);
  }

  @Test
  void withoutTheFlagNothingIsContacted() {
    Run run = Run.withInput(podWith("signed"), "apply", policy, "-r", "-", "--trusted-root", root);
    assertThat(run.out()).contains("`--registry` on the command line");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(registry.requestCount()).isZero();
  }

  @Test
  void readsFromAMirror() {
    String pod = podWith("signed").replace(host, "registry.example");
    Run run =
        Run.withInput(
            pod,
            "apply",
            policy,
            "-r",
            "-",
            "--registry",
            "--trusted-root",
            root,
            "--registry-mirror",
            "registry.example=" + host);
    assertThat(run.exitCode()).as("%s", run).isZero();
    assertThat(registry.requestCount()).isPositive();
  }

  @Test
  void withoutATrustedRootItAsksTheTufRepository() {
    String mirror = "http://" + host + "/tuf";
    Path initial = file("root.json", "{}");
    Run run =
        Run.withInput(
            podWith("signed"),
            "apply",
            policy,
            "-r",
            "-",
            "--registry",
            "--tuf-mirror",
            mirror,
            "--tuf-root",
            initial);
    assertThat(run.out()).contains(mirror + ": its metadata, or the initial root, is malformed");
    assertThat(run.exitCode()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "--tuf-mirror=tuf.example, --registry, --tuf-mirror `tuf.example` is no https",
    "--tuf-root=gone.json, --registry, --tuf-root gone.json is neither a file",
    "--registry-ca=gone.pem, --registry, --registry-ca gone.pem: no such file",
    "--registry-mirror=a=b, --registry, --registry-mirror `a` is not a registry",
    "--registry-ca=gone.pem, --resolve-hosts, need --registry"
  })
  void saysWhatIsWrongWithAFlag(String flag, String other, String message) {
    Run run =
        Run.withInput(
            podWith("signed"), "apply", policy, "-r", "-", "--trusted-root", root, flag, other);
    assertThat(run.err()).contains(message);
    assertThat(run.exitCode()).isOne();
  }

  @Test
  void noCloudsLibraryIsLoadedUntilAPolicyNeedsIt() throws Exception {
    Path pod = file("pod.yaml", podWith("signed"));
    Process run =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-verbose:class",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "apply",
                policy.toString(),
                "--resource=" + pod,
                "--registry",
                "--trusted-root=" + root)
            .redirectErrorStream(true)
            .start();

    List<String> output = new String(run.getInputStream().readAllBytes(), UTF_8).lines().toList();

    assertThat(run.waitFor()).isZero();
    assertThat(output).anyMatch(line -> line.contains(" dev.pratique.image.HttpRegistry "));
    assertThat(output)
        .filteredOn(
            line ->
                line.matches(
                    ".* (software.amazon|com.azure|com.google.auth|io.github.jopenlibs|dev.sigstore)\\..*"))
        .isEmpty();
  }
}
