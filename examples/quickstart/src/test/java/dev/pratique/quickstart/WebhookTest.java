package dev.pratique.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Limits;
import dev.pratique.MalformedReviewException;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A validating webhook on the JDK's HTTP server, whose policy reads the host's own data. */
class WebhookTest {
  private final ObjectMapper mapper = new ObjectMapper();
  private final Queue<Decision> audits = new ConcurrentLinkedQueue<>();
  private AdmissionWebhook webhook;
  private HttpServer server;

  record Team(boolean active) {}

  private PolicyEngine engine(Map<String, Team> teams) {
    CallHandler directory =
        (call, deadline) -> {
          if (!call.url().startsWith("https://teams.example/")) {
            return Lookup.failed("no such service");
          }
          Team team = teams.get(URI.create(call.url()).getPath().substring(1));
          return Lookup.ofNullable(team).map(mapper::valueToTree);
        };
    PolicyEngine engine = PolicyEngine.builder().serviceCalls(directory).build();
    return engine;
  }

  @BeforeEach
  void start() throws IOException {
    PolicyEngine engine = engine(Map.of("shop", new Team(true), "fax", new Team(false)));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    PolicySet policies = engine.compile(Manifests.classpath("known-teams.yaml")).orElseThrow();
    webhook = AdmissionWebhook.builder(() -> policies).build();
    server.createContext("/validate", this::validate);

    server.start();
  }

  void validate(HttpExchange exchange) throws IOException {
    byte[] review = exchange.getRequestBody().readNBytes(Limits.defaults().documentSize() + 1);
    try {
      AdmissionWebhook.Answer answer =
          webhook.validate(review, Deadline.after(Duration.ofSeconds(9)));
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, answer.body().length);
      exchange.getResponseBody().write(answer.body());
      exchange.close();
      answer.followUp().ifPresent(audits::add);
    } catch (MalformedReviewException e) {
      exchange.sendResponseHeaders(400, -1);
      exchange.close();
    }
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private HttpResponse<String> post(String body) throws Exception {
    URI url = URI.create("http://localhost:" + server.getAddress().getPort() + "/validate");
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(url).POST(HttpRequest.BodyPublishers.ofString(body)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  private JsonNode createPodOf(String team) throws Exception {
    String review =
        """
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
          "uid": "7", "operation": "CREATE", "namespace": "shop", "name": "web",
          "kind": {"group": "", "version": "v1", "kind": "Pod"},
          "object": {"apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": "web", "labels": {"team": "%s"}}}}}
        """;
    return mapper.readTree(post(review.formatted(team)).body()).path("response");
  }

  @Test
  void admitsAnActiveTeam() throws Exception {
    JsonNode response = createPodOf("shop");

    assertThat(response.path("uid").asText()).isEqualTo("7");
    assertThat(response.path("allowed").asBoolean()).isTrue();
  }

  @Test
  void deniesADissolvedTeamAndAnUnknownOne() throws Exception {
    assertThat(createPodOf("fax").at("/status/message").asText()).contains("dissolved");
    assertThat(createPodOf("nobody").path("allowed")).hasToString("false");
  }

  @Test
  void refusesWhatIsNoReview() throws Exception {
    assertThat(post("{}").statusCode()).isEqualTo(400);
  }
}
