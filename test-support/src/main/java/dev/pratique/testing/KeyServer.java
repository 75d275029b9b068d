package dev.pratique.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;

/** A real Vault, or moto in place of AWS, on a free loopback port. */
public final class KeyServer implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  public final String url;

  /** The variables that point cosign, an SDK or a program at this server and nowhere else. */
  public final Map<String, String> environment;

  private final Daemon server;

  private KeyServer(Daemon server, int port, String probe, Map<String, String> environment)
      throws InterruptedException {
    this.url = "http://127.0.0.1:" + port;
    this.environment = environment;
    this.server = server;
    server.start();
    Instant deadline = Instant.now().plusSeconds(120);
    while (!answers(probe)) {
      server.checkAlive();
      if (Instant.now().isAfter(deadline)) {
        close();
        throw new AssertionError("the server did not start:\n" + server.endOfLog());
      }
      Thread.sleep(100);
    }
  }

  /** Starts Vault in development mode, with a transit engine. */
  public static KeyServer vault(Path folder) throws Exception {
    int port = freePort();
    KeyServer vault =
        new KeyServer(
            new Daemon(
                "vault",
                folder,
                "server",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=test",
                "-dev-listen-address=127.0.0.1:" + port),
            port,
            "/v1/sys/mounts/secret",
            Map.of("VAULT_ADDR", "http://127.0.0.1:" + port, "VAULT_TOKEN", "test"));
    vault.vault("sys/mounts/transit", "{\"type\": \"transit\"}");
    return vault;
  }

  public static KeyServer aws(Path folder) throws Exception {
    int port = freePort();
    return new KeyServer(
        new Daemon("moto_server", folder, "--host=127.0.0.1", "--port=" + port),
        port,
        "/moto-api/data.json",
        Map.of(
            "AWS_ENDPOINT_URL", "http://127.0.0.1:" + port,
            "AWS_REGION", "eu-west-1",
            "AWS_ACCESS_KEY_ID", "test",
            "AWS_SECRET_ACCESS_KEY", "test",
            "AWS_EC2_METADATA_DISABLED", "true",
            "AWS_CONFIG_FILE", folder.resolve("none").toString(),
            "AWS_SHARED_CREDENTIALS_FILE", folder.resolve("none").toString()));
  }

  /** Returns the environment as names and values in turn. */
  public String[] variables() {
    return environment.entrySet().stream()
        .flatMap(variable -> Stream.of(variable.getKey(), variable.getValue()))
        .toArray(String[]::new);
  }

  /** Writes to a path of Vault. */
  public String vault(String path, String json) throws Exception {
    return post(request("/v1/" + path), json);
  }

  /** Calls an action of KMS. Moto reads the service and the region from the signature's scope. */
  public String kms(String action, String json) throws Exception {
    return post(
        request("/")
            .header("X-Amz-Target", "TrentService." + action)
            .header("Content-Type", "application/x-amz-json-1.1")
            .header(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/kms/aws4_request"),
        json);
  }

  @Override
  public void close() {
    server.stop();
  }

  private String post(HttpRequest.Builder request, String json) throws Exception {
    HttpResponse<String> reply = send(request.POST(HttpRequest.BodyPublishers.ofString(json)));
    assertThat(reply.statusCode()).as(reply.body()).isIn(200, 204);
    return reply.body();
  }

  private boolean answers(String path) throws InterruptedException {
    try {
      return send(request(path)).statusCode() == 200;
    } catch (IOException e) {
      return false;
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .version(HttpClient.Version.HTTP_1_1)
        .timeout(Duration.ofSeconds(60))
        .header("X-Vault-Token", "test");
  }

  private static HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
