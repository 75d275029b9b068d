package dev.pratique.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example's jar as the manual says, and has a real API server call it. */
class ExampleIT {
  @TempDir static Path folder;
  private static ControlPlane plane;
  private static Path kubeconfig;
  private Process application;

  @BeforeAll
  static void startControlPlane() throws Exception {
    List<String> openssl = new ArrayList<>(List.of(Programs.find("openssl").toString()));
    openssl.addAll(
        List.of(
            ("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=webhook -keyout tls.key -out tls.crt"
                    + " -addext subjectAltName=IP:127.0.0.1")
                .split(" ")));
    ProcessBuilder command = new ProcessBuilder(openssl).directory(folder.toFile());
    assertThat(command.redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor()).isZero();
    Files.copy(folder.resolve("tls.crt"), folder.resolve("ca.crt"));
    plane = ControlPlane.start();
    plane.kubectl("apply", "-f", "../../../examples/controller/deploy/rbac.yaml");
    plane.kubectl(
        "apply",
        "--dry-run=server",
        "--warnings-as-errors",
        "-f",
        "../../../examples/spring-boot/deploy");
    kubeconfig = plane.kubeconfig(plane.kubectl("create", "token", "pratique", "-n", "pratique"));
    plane.await(
        "the default namespace",
        () -> plane.run("", "create", "serviceaccount", "default").exitCode() == 0);
  }

  @AfterAll
  static void stopControlPlane() {
    if (plane != null) {
      plane.close();
    }
  }

  @AfterEach
  void stopApplication() throws InterruptedException {
    if (application != null) {
      application.destroy();
      application.waitFor();
      plane.kubectl(
          "delete", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "--all");
    }
  }

  @Test
  void policiesOnTheClassPathDenyAPod() throws IOException {
    start("classpath:policies");
    awaitDenial("hostPID", "A Pod may not share the host's processes or network.");
    assertThat(createPod("a", "hostIPC").exitCode()).isZero();
    assertThat(plane.kubectl("get", "validatingwebhookconfiguration", "pratique", "-o", "yaml"))
        .contains("- left-out\n");
  }

  @Test
  void policiesInTheClusterDenyAPodAndGenerate() throws IOException {
    Path definition = Corpus.path("kyverno-1.19/crds/kyverno/kyverno.io_clusterpolicies.yaml");
    plane.apply(Files.readString(definition));
    plane.apply(Files.readString(definition.resolveSibling("kyverno.io_policyexceptions.yaml")));
    plane.awaitDefinitions();
    plane.apply(
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: stored}
        spec:
          rules:
          - name: no-host-ipc
            match: {any: [{resources: {kinds: [Pod]}}]}
            validate: {failureAction: Enforce, message: no hostIPC, pattern: {spec: {=(hostIPC): false}}}
          - name: settings
            match: {any: [{resources: {kinds: [Namespace]}}]}
            generate:
              apiVersion: v1
              kind: ConfigMap
              name: settings
              namespace: "{{ request.object.metadata.name }}"
              data: {data: {a: b}}
        ---
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: excused, namespace: pratique}
        spec:
          exceptions: [{policyName: stored, ruleNames: [no-host-ipc]}]
          match: {any: [{resources: {kinds: [Pod], names: [excused]}}]}
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: pratique}
        data: {resourceFilters: "[Pod,default,filtered]"}
        """);
    start(
        "cluster",
        "--pratique.exception-namespaces=pratique",
        "--pratique.cluster.config-map=settings");
    awaitDenial("hostIPC", "no hostIPC");
    assertThat(createPod("a", "hostPID").exitCode()).isZero();
    assertThat(createPod("excused", "hostIPC").errors()).isEmpty();
    assertThat(createPod("filtered", "hostIPC").errors()).isEmpty();
    plane.kubectl("create", "namespace", "shop");
    plane.await(
        "the generated ConfigMap",
        () -> plane.run("", "get", "configmap", "settings", "-n", "shop").exitCode() == 0);
  }

  private void start(String policies, String... more) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            System.getProperty("host.application"),
            "--spring.profiles.active=kubernetes",
            "--tls=" + folder,
            "--server.address=127.0.0.1",
            "--server.port=" + port,
            "--pratique.policies=" + policies,
            "--pratique.namespace=pratique",
            "--pratique.excluded-namespaces=left-out",
            "--pratique.cluster.kubeconfig=" + kubeconfig,
            "--pratique.registration.url=https://127.0.0.1:" + port);
    command.command().addAll(List.of(more));
    application =
        command.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  private void awaitDenial(String field, String message) throws IOException {
    plane.await(
        "a denial",
        () -> !application.isAlive() || createPod("a", field).errors().contains(message));
    assertThat(application.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
  }

  private static ControlPlane.Result createPod(String name, String field) {
    String pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {%s: true, containers: [{name: a, image: a}]}";
    return plane.run(pod.formatted(name, field), "create", "--dry-run=server", "-f", "-");
  }
}
