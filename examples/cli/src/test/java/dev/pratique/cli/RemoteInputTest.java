package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Policies from a web server and from a Git repository, which the real {@code git} serves. */
class RemoteInputTest extends Workspace {
  private HttpServer server;
  private String url;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void publish(String path, String type, byte[] content) {
    server.createContext(path, exchange -> reply(exchange, type, content));
  }

  private static void reply(HttpExchange exchange, String type, byte[] content) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(200, content.length);
    exchange.getResponseBody().write(content);
    exchange.close();
  }

  private byte[] git(byte[] input, String arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.find("git").toString(),
                "-c",
                "user.name=t",
                "-c",
                "user.email=t@example.com"));
    command.addAll(List.of(arguments.split(" ", -1)));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.resolve("repo").toFile());
    builder.environment().put("GIT_CONFIG_GLOBAL", folder.resolve("none").toString());
    Process process = builder.start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    }
    return process.getInputStream().readAllBytes();
  }

  /** Has a strict policy on {@code main}, and on {@code next} a lax one with a suite. */
  private String publishRepository() throws IOException {
    policy("repo/pods/limits", LIMITS);
    file("repo/.github/broken.yaml", "a: [");
    for (String step :
        List.of("init -qb main", "add .", "commit -qm strict", "checkout -qb next")) {
      git(new byte[0], step);
    }
    policy("repo/pods/limits", LIMITS.replace("2Gi", "8Gi"));
    policy("repo/other/never", "validate: {deny: {}}");
    file("repo/pods/.kyverno-test/pod.yaml", pod("a", "4Gi"));
    file(
        "repo/pods/.kyverno-test/kyverno-test.yaml",
        "{name: t, policies: [../limits.yaml], resources: [pod.yaml], results: [{policy: repo/pods/limits, rule: r, resources: [a], result: pass}]}");
    for (String step : List.of("add .", "commit -qm lax", "checkout -q main")) {
      git(new byte[0], step);
    }
    server
        .createContext("/acme/policies", this::uploadPack)
        .setAuthenticator(
            new BasicAuthenticator("git") {
              @Override
              public boolean checkCredentials(String user, String password) {
                return user.equals("ci") && password.equals("s3cret");
              }
            });
    return url + "/acme/policies";
  }

  private void uploadPack(HttpExchange exchange) throws IOException {
    if (exchange.getRequestMethod().equals("GET")) {
      String refs =
          new String(git(new byte[0], "upload-pack --stateless-rpc --advertise-refs ."), UTF_8);
      reply(
          exchange,
          "application/x-git-upload-pack-advertisement",
          ("001e# service=git-upload-pack\n0000" + refs).getBytes(UTF_8));
      return;
    }
    InputStream body = exchange.getRequestBody();
    byte[] request =
        (exchange.getRequestHeaders().containsKey("Content-Encoding")
                ? new GZIPInputStream(body)
                : body)
            .readAllBytes();
    reply(
        exchange,
        "application/x-git-upload-pack-result",
        git(request, "upload-pack --stateless-rpc ."));
  }

  private Run apply(String location, String flags) {
    return Run.withInput(
        pod("a", "4Gi"),
        (Object[]) ("apply " + location + " -r - --username ci " + flags).split(" ", -1));
  }

  @Test
  void readsABranchOrAFolderOfARepository() throws IOException {
    String repository = publishRepository();
    assertThat(apply(repository, "--password s3cret").out()).contains("pass: 0, fail: 1");
    assertThat(apply(repository + ".git/next", "--password s3cret").out())
        .contains("pass: 1, fail: 1");
    assertThat(apply(repository + "/pods/", "--password s3cret -b next").out())
        .contains("pass: 1, fail: 0");
    assertThat(apply(repository + "/pods/limits.yaml", "--password s3cret -b main").out())
        .contains("pass: 0, fail: 1");
    assertThat(apply(folder.resolve("repo").toUri().toString(), "-b next").out())
        .contains("pass: 1, fail: 1");
    assertThat(
            Run.of(
                    "test",
                    repository + "/pods",
                    "-b",
                    "next",
                    "--username",
                    "ci",
                    "--password",
                    "s3cret")
                .out())
        .contains("1 tests passed and 0 tests failed");
  }

  @Test
  void saysWhyARepositoryCannotBeRead() throws IOException {
    String repository = publishRepository();
    assertThat(apply(repository + "/gone", "--password s3cret").err())
        .contains("no branch or tag `gone`");
    assertThat(apply(repository + "/gone", "--password s3cret -b main").err())
        .contains("no YAML or JSON file");
    Run refused = apply(repository.replace("//", "//ci:guess@"), "--password guess");
    assertThat(refused.err()).contains("not authorized").doesNotContain("guess");
    assertThat(refused.exitCode()).isEqualTo(1);
  }

  @Test
  void readsPoliciesAndResourcesAtAUrl() throws IOException {
    publish("/limits.yaml", "text/plain", Files.readAllBytes(policy("limits", LIMITS)));
    publish("/pods", "text/plain", pod("a", "4Gi").getBytes(UTF_8));
    publish("/page.yaml", "text/html", "<html>".getBytes(UTF_8));
    assertThat(Run.of("apply", url + "/limits.yaml", "-r", url + "/pods?token=t").out())
        .startsWith(url + "/pods:7:5 fail limits/r");
    assertThat(Run.of("lint", url + "/gone.yaml?token=hidden").err())
        .contains("status 404")
        .doesNotContain("hidden");
    assertThat(Run.of("lint", url + "/page.yaml").err()).contains("a web page");
  }
}
