package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A service that answers anything, and a registry with one private image. It notes each request.
 */
final class PlatformServices implements AutoCloseable {
  static final String AUTH =
      Base64.getEncoder().encodeToString("platform:password".getBytes(UTF_8));

  private static final String CONFIG =
      "{\"os\": \"linux\", \"architecture\": \"amd64\", \"config\": {\"Env\": [\"TOKEN=private\"]}}";
  private static final String TYPE = "application/vnd.oci.image.manifest.v1+json";
  private static final String MANIFEST =
      """
      {"schemaVersion": 2, "mediaType": "%s", "layers": [],
       "config": {"mediaType": "application/vnd.oci.image.config.v1+json", "digest": "sha256:%s", "size": %s}}"""
          .formatted(TYPE, Hashing.sha256().hashString(CONFIG, UTF_8), CONFIG.length());

  final List<String> requests = new CopyOnWriteArrayList<>();
  final String host;
  private final HttpServer server;

  PlatformServices() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    host = "127.0.0.1:" + server.getAddress().getPort();
    server.createContext("/", this::serve);
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(exchange.getRequestMethod() + " " + path);
    boolean refused =
        path.startsWith("/v2/")
            && !("Basic " + AUTH).equals(exchange.getRequestHeaders().getFirst("Authorization"));
    String body =
        refused
            ? "{}"
            : path.contains("/manifests/")
                ? MANIFEST
                : path.contains("/blobs/") ? CONFIG : "{\"answer\": \"internal\"}";
    exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"registry\"");
    exchange
        .getResponseHeaders()
        .add("Content-Type", body.equals(MANIFEST) ? TYPE : "application/json");
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(refused ? 401 : 200, head ? -1 : body.length());
    exchange.getResponseBody().write(head ? new byte[0] : body.getBytes(UTF_8));
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
