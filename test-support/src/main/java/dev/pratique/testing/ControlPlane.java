package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A real etcd and kube-apiserver on free loopback ports, with RBAC and MutatingAdmissionPolicy.
 * There are no nodes, so Pods are stored but never run. Starting takes some seconds, so share one
 * among the tests of a class. A test is skipped when the programs are not on the {@code PATH}.
 */
public final class ControlPlane implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path kubectl = Programs.find("kubectl");
  private final Path folder;
  private final String url;
  private final Daemon apiServer;

  /** In the order in which they start. */
  private final List<Daemon> daemons = new ArrayList<>();

  private final Thread cleanUp = new Thread(this::stopAndDelete);

  /** What kubectl answered; {@code errors} holds warnings too. */
  public record Result(int exitCode, String output, String errors) {}

  private ControlPlane(Path folder, boolean controllers) throws IOException {
    int[] ports = freePorts(3);
    String database = "http://127.0.0.1:" + ports[1];
    String peer = "http://127.0.0.1:" + ports[2];
    this.folder = folder;
    this.url = "https://127.0.0.1:" + ports[0];
    this.apiServer =
        new Daemon(
            "kube-apiserver",
            folder,
            "--etcd-servers=" + database,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + ports[0],
            "--cert-dir=tls",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=" + url,
            "--service-account-key-file=sa.key",
            "--service-account-signing-key-file=sa.key",
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--allow-privileged",
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true");
    daemons.add(
        new Daemon(
            "etcd",
            folder,
            "--data-dir=etcd",
            "--listen-client-urls=" + database,
            "--advertise-client-urls=" + database,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer));
    daemons.add(apiServer);
    if (controllers) {
      daemons.add(
          new Daemon(
              "kube-controller-manager",
              folder,
              "--kubeconfig=" + kubeconfig(),
              "--secure-port=0",
              "--leader-elect=false",
              "--use-service-account-credentials",
              "--controllers=garbagecollector,namespace,deployment,replicaset,serviceaccount,clusterrole-aggregation"));
    }
  }

  /** Starts etcd and the API server. A Pod then needs a ServiceAccount that the test creates. */
  public static ControlPlane start() {
    return start(false);
  }

  /** Also starts the controllers for garbage, namespaces, Deployments and ServiceAccounts. */
  public static ControlPlane startWithControllers() {
    return start(true);
  }

  private static ControlPlane start(boolean controllers) {
    Stream.of("etcd", "kube-apiserver", "kubectl").forEach(Programs::find);
    try {
      ControlPlane plane =
          new ControlPlane(Files.createTempDirectory("control-plane"), controllers);
      Runtime.getRuntime().addShutdownHook(plane.cleanUp);
      try {
        plane.boot();
        return plane;
      } catch (IOException | RuntimeException | AssertionError e) {
        plane.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void boot() throws IOException {
    String token = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("tokens.csv"), token + ",admin,1,system:masters\n");
    Files.writeString(folder.resolve("sa.key"), newPrivateKey());
    Files.writeString(kubeconfig(), kubeconfigText(token));
    for (Daemon daemon : daemons) {
      daemon.start();
      if (daemon.equals(apiServer)) {
        awaitApiServer();
      }
    }
  }

  /** Returns the kubeconfig of the user {@code admin}, who is in {@code system:masters}. */
  public Path kubeconfig() {
    return folder.resolve("kubeconfig");
  }

  /**
   * Writes a kubeconfig for another bearer token, such as one from {@code kubectl create token}.
   */
  public Path kubeconfig(String token) {
    try {
      return Files.writeString(
          Files.createTempFile(folder, "kubeconfig", ""), kubeconfigText(token.strip()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String url() {
    return url;
  }

  /** Runs kubectl as {@code admin} and returns its output; the test fails if kubectl does. */
  public String kubectl(String... arguments) {
    return succeeded(run("", arguments));
  }

  /** Applies YAML or JSON documents on the server's side; the test fails if that does. */
  public void apply(String documents) {
    succeeded(run(documents, "apply", "--server-side", "--force-conflicts", "-f", "-"));
  }

  /** Runs kubectl as {@code admin} with this standard input, whatever comes of it. */
  public Result run(String input, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                kubectl.toString(),
                "--kubeconfig=" + kubeconfig(),
                "--cache-dir=" + folder.resolve("cache")));
    command.addAll(List.of(arguments));
    try {
      Path files = Files.createTempDirectory(folder, "kubectl");
      Process process =
          new ProcessBuilder(command)
              .redirectInput(Files.writeString(files.resolve("in"), input).toFile())
              .redirectOutput(files.resolve("out").toFile())
              .redirectError(files.resolve("err").toFile())
              .start();
      try {
        int exitCode = process.onExit().orTimeout(PATIENCE.toSeconds(), SECONDS).join().exitValue();
        return new Result(
            exitCode,
            Files.readString(files.resolve("out")),
            Files.readString(files.resolve("err")));
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String succeeded(Result result) {
    if (result.exitCode() != 0) {
      throw new AssertionError("kubectl failed: " + result.errors());
    }
    return result.output();
  }

  /** Polls until a condition holds; the test fails if that takes minutes or a server exits. */
  public void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      daemons.forEach(Daemon::checkAlive);
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("gave up waiting for " + what + "\n" + apiServer.endOfLog());
      }
      LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
    }
  }

  /** Waits until every CustomResourceDefinition is served. */
  public void awaitDefinitions() {
    // kubectl fails at once on a definition that has no conditions yet.
    await(
        "the definitions",
        () -> run("", "wait", "--for=condition=Established", "crd", "--all").exitCode() == 0);
  }

  /** Kills the API server, which breaks every watch. etcd keeps the data. */
  public void stopApiServer() {
    apiServer.stop();
  }

  /** Starts the API server anew, on the same port and with the same certificate. */
  public void restartApiServer() {
    apiServer.stop();
    apiServer.start();
    awaitApiServer();
  }

  private void awaitApiServer() {
    await("the API server", () -> run("", "get", "--raw=/readyz").exitCode() == 0);
    await(
        "the default namespace",
        () -> run("", "get", "--raw=/api/v1/namespaces/default").exitCode() == 0);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    stopAndDelete();
  }

  private void stopAndDelete() {
    for (int i = daemons.size() - 1; i >= 0; i--) {
      daemons.get(i).stop();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // The API server makes its own certificate when it first starts.
  private String kubeconfigText(String token) {
    return """
        apiVersion: v1
        kind: Config
        current-context: test
        clusters: [{name: test, cluster: {server: '%s', certificate-authority: '%s'}}]
        users: [{name: test, user: {token: '%s'}}]
        contexts: [{name: test, context: {cluster: test, user: test, namespace: default}}]
        """
        .formatted(url, folder.resolve("tls/apiserver.crt"), token);
  }

  private static String newPrivateKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
      return "-----BEGIN PRIVATE KEY-----\n"
          + Base64.getMimeEncoder(64, "\n".getBytes(UTF_8)).encodeToString(key)
          + "\n-----END PRIVATE KEY-----\n";
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  // All are held at once, so that they differ.
  private static int[] freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().mapToInt(ServerSocket::getLocalPort).toArray();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }
}
