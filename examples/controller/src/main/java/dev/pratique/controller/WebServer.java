package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.MalformedReviewException;
import dev.pratique.kubernetes.AdmissionEndpoint;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Serves webhooks, health and metrics with Jetty. */
final class WebServer {
  private static final Logger LOG = System.getLogger(WebServer.class.getName());
  private static final String TEXT = "text/plain; charset=utf-8";

  /** Beyond those that evaluate, so that health checks and refusals never queue. */
  private static final int SPARE_THREADS = 64;

  /** An AdmissionReview to send, and what to count it as. */
  record Answer(ByteBuffer review, String webhook, String outcome) {}

  /** Answers admission calls. */
  interface Webhooks {
    /** The body is only the start of what was sent if there is a reason to refuse it. */
    Answer answer(String path, @Nullable String timeout, byte[] body, @Nullable String refusal)
        throws MalformedReviewException;

    default boolean serves(String path) {
      return true;
    }

    static Webhooks of(AdmissionEndpoint endpoint) {
      return new Webhooks() {
        @Override
        public boolean serves(String path) {
          return endpoint.serves(path);
        }

        @Override
        public Answer answer(
            String path, @Nullable String timeout, byte[] body, @Nullable String refusal)
            throws MalformedReviewException {
          AdmissionEndpoint.Reply reply =
              refusal == null
                  ? endpoint.answer(path, timeout, body)
                  : endpoint.refuse(path, body, refusal);
          String outcome = reply.shed() ? "shed" : reply.allowed() ? "allowed" : "denied";
          return new Answer(ByteBuffer.wrap(reply.body()), reply.webhook(), outcome);
        }
      };
    }
  }

  private final Webhooks webhooks;
  private final BooleanSupplier loaded;
  private final Metrics metrics;
  private final RequestBodies bodies;
  private final Server jetty;
  private final SslContextFactory.Server tls = new SslContextFactory.Server();
  private volatile boolean listening;
  private volatile boolean draining;

  WebServer(
      Webhooks webhooks,
      BooleanSupplier loaded,
      Metrics metrics,
      int maxRequests,
      int largestBody) {
    this.bodies = new RequestBodies(largestBody, Runtime.getRuntime().maxMemory() / 8);
    this.webhooks = webhooks;
    this.loaded = loaded;
    this.metrics = metrics;
    this.jetty = new Server(new QueuedThreadPool(maxRequests + maxRequests / 4 + SPARE_THREADS, 4));
    // As long as a webhook call can take.
    jetty.setStopTimeout(Duration.ofSeconds(30).toMillis());
    jetty.setHandler(new Paths());
  }

  void start() throws Exception {
    jetty.start();
  }

  /** Uses a certificate for new connections. */
  void present(Identity identity) throws Exception {
    SSLContext context = identity.sslContext();
    tls.reload(factory -> factory.setSslContext(context));
  }

  /** Serves health and metrics without TLS. */
  void listen(InetSocketAddress address) throws Exception {
    open(address, new HttpConnectionFactory(configuration()));
  }

  /** Serves everything, and returns the port. */
  int listenWithTls(InetSocketAddress address) throws Exception {
    HttpConfiguration http = configuration();
    // Probes come by the Pod's address, which is not in the certificate.
    http.addCustomizer(new SecureRequestCustomizer(false));
    int port =
        open(address, new SslConnectionFactory(tls, "http/1.1"), new HttpConnectionFactory(http));
    listening = true;
    return port;
  }

  private static HttpConfiguration configuration() {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    return http;
  }

  private int open(InetSocketAddress address, ConnectionFactory... protocols) throws Exception {
    ServerConnector connector = new ServerConnector(jetty, 1, -1, protocols);
    connector.setHost(address.getHostString());
    connector.setPort(address.getPort());
    connector.setAcceptQueueSize(1024);
    // Longer than the API server's 90 seconds, or a call could meet a connection as it closes.
    connector.setIdleTimeout(Duration.ofMinutes(2).toMillis());
    connector.setShutdownIdleTimeout(Duration.ofSeconds(2).toMillis());
    jetty.addConnector(connector);
    connector.start();
    jetty.manage(connector);
    return connector.getLocalPort();
  }

  /** Fails readiness, and closes each connection after its next answer. Calls are still served. */
  void turnUnready() {
    draining = true;
  }

  /** Takes calls for a while longer, and then finishes those that are under way. */
  void stop(Duration delay) {
    try {
      Thread.sleep(delay.toMillis());
      jetty.stop();
    } catch (Exception e) {
      LOG.log(Level.WARNING, "the server did not stop cleanly", e);
    }
  }

  private final class Paths extends Handler.Abstract {
    @Override
    public boolean handle(Request request, Response response, Callback done) throws IOException {
      String path = Request.getPathInContext(request);
      if (request.isSecure() && request.getMethod().equals("POST")) {
        admit(path, request, response, done);
      } else if (path.equals("/livez") || path.equals("/healthz")) {
        text(response, 200, "ok", done);
      } else if (path.equals("/readyz")) {
        boolean ready = listening && !draining && loaded.getAsBoolean();
        text(response, ready ? 200 : 503, ready ? "ok" : draining ? "draining" : "starting", done);
      } else if (path.equals("/metrics")) {
        send(response, 200, Metrics.CONTENT_TYPE, metrics.scrape(), done);
      } else {
        text(response, 404, "not found", done);
      }
      return true;
    }

    private void admit(String path, Request request, Response response, Callback done) {
      if (!webhooks.serves(path)) {
        text(response, 404, "not found", done);
        return;
      }
      long start = System.nanoTime();
      String timeout = Request.extractQueryParameters(request).getValue("timeout");
      bodies.read(
          request,
          (body, refusal) -> {
            try {
              Answer answer = webhooks.answer(path, timeout, body, refusal);
              metrics.answered(answer.webhook(), answer.outcome(), System.nanoTime() - start);
              send(response, 200, "application/json", answer.review(), done);
            } catch (MalformedReviewException e) {
              metrics.answered("unknown", "malformed", System.nanoTime() - start);
              text(response, 400, String.valueOf(e.getMessage()), done);
            }
          },
          // Jetty would log the failure with the path, which may hold a token.
          failure -> {
            LOG.log(
                failure instanceof RuntimeException ? Level.ERROR : Level.DEBUG,
                "a call was not answered",
                failure);
            text(
                response,
                failure instanceof RuntimeException ? 500 : 408,
                "the call was not answered",
                done);
          });
    }

    private void text(Response response, int status, String text, Callback done) {
      send(response, status, TEXT, UTF_8.encode(text + "\n"), done);
    }

    private void send(Response response, int status, String type, ByteBuffer body, Callback done) {
      response.setStatus(status);
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
      if (draining) {
        response.getHeaders().put(HttpHeader.CONNECTION, "close");
      }
      response.write(true, body, done);
    }
  }
}
