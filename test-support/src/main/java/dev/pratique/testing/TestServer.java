package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server on the loopback interface, whose answers a test writes. */
public final class TestServer implements AutoCloseable {
  public interface Handler {
    void handle(HttpExchange exchange) throws Exception;
  }

  /** Each request as its method, address and {@code Authorization} header. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  public volatile Handler handler = exchange -> reply(exchange, 404, "");

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Speaks plain HTTP. */
  public TestServer() throws IOException {
    this(HttpServer.create(anyPort(), 0));
  }

  /** Speaks HTTPS. */
  public TestServer(PrivateKey key, X509Certificate certificate) throws Exception {
    this(secure(key, certificate));
  }

  private TestServer(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          String authorization = exchange.getRequestHeaders().getFirst("Authorization");
          requests.add(
              exchange.getRequestMethod()
                  + " "
                  + exchange.getRequestURI()
                  + (authorization == null ? "" : " " + authorization));
          try {
            handler.handle(exchange);
            exchange.close();
          } catch (Exception e) {
            throw new IOException(e);
          }
        });
    server.start();
  }

  /** Headers are given as name and value in turn. */
  public static void reply(HttpExchange exchange, int status, String body, String... headers)
      throws IOException {
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
    }
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  public String host() {
    return "127.0.0.1:" + address().getPort();
  }

  public String url() {
    return (server instanceof HttpsServer ? "https://" : "http://") + host();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private static HttpServer secure(PrivateKey key, X509Certificate certificate) throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", key, new char[0], new X509Certificate[] {certificate});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(anyPort(), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    return server;
  }

  private static InetSocketAddress anyPort() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }
}
