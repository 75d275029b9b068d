package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.http.AddressZone;
import dev.pratique.internal.value.http.BoundedBody;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** HTTP with redirects, retries, a size limit and a deadline. Thread-safe. */
public final class Transport {
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final int MAX_ERROR_BYTES = 16 << 10;

  private final Supplier<HttpClient> client;
  private final int attempts;

  private final @Nullable ProxySelector proxy;
  private final AddressGuard guard;
  private final Outages outages = new Outages();

  public Transport(
      List<X509Certificate> authorities,
      @Nullable ProxySelector proxy,
      int attempts,
      AddressGuard guard) {
    this.client = Suppliers.memoize(() -> newClient(authorities, proxy));
    this.attempts = attempts;
    this.proxy = proxy;
    this.guard = guard;
  }

  /** Returns how far into the host's network a request may go that no server asked for. */
  AddressZone firstLimit() {
    return guard.deepest();
  }

  /** Downloads from a server that is no registry. */
  public Lookup<byte[]> download(URI uri, int maxBytes, boolean publicOnly, Deadline deadline) {
    if (uri.getHost() == null
        || !Set.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
      return Lookup.failed("the address is no HTTP or HTTPS one");
    }
    try {
      Reply reply =
          send(
              Call.get(
                  uri, "*/*", maxBytes, publicOnly ? AddressZone.PUBLIC : firstLimit(), deadline));
      return switch (reply.status()) {
        case 200 -> Lookup.found(reply.body());
        // Object stores say 403 of a missing file if they may not be listed.
        case 403, 404 -> Lookup.absent();
        default -> Lookup.failed(reply.problem());
      };
    } catch (ImageException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  /** Returns the last reply, whatever its status; throws if there was none. */
  Reply send(Call call) {
    for (int attempt = 1; ; attempt++) {
      Duration backoff = backoff(attempt);
      try {
        Reply reply = followRedirects(call);
        if (!reply.isTransient()
            || attempt == attempts
            || !pause(retryAfter(reply).orElse(backoff), call)) {
          return reply;
        }
      } catch (IOException e) {
        if (isPermanent(e) || attempt == attempts || !pause(backoff, call)) {
          ImageException failure = failure(call, e);
          throw causedBy(e, BoundedBody.TooLargeException.class)
              ? rejected(failure.getMessage())
              : failure;
        }
      }
    }
  }

  /**
   * Returns whether there is evidence that a server does not speak TLS. Silence is none, since a
   * slow server would then be sent its logins in the clear. Each probe may take the given time.
   */
  boolean lacksTls(URI secure, Duration time) {
    try {
      probe(secure, time);
      return false;
    } catch (IOException e) {
      if (secure.getPort() >= 0) {
        return !isPermanent(e) && answersInPlain(secure, time);
      }
      // Plain HTTP has another port then, whose answer would say nothing about this one.
      return e instanceof ConnectException
          || (isProxied(secure)
              && !isTimeout(e)
              && !causedBy(e, SSLException.class)
              && !isPermanent(e));
    }
  }

  /** The client gives a proxy's answer to CONNECT only in its message. */
  private static boolean isTimeout(IOException e) {
    return e instanceof HttpTimeoutException || String.valueOf(e.getMessage()).endsWith(" 504");
  }

  /** A port for TLS hangs up on a plain request, or answers that it is malformed. */
  private boolean answersInPlain(URI secure, Duration time) {
    try {
      int status = probe(URI.create("http:" + secure.getRawSchemeSpecificPart()), time);
      return status != 400 && status < 500;
    } catch (IOException e) {
      return false;
    }
  }

  private int probe(URI uri, Duration time) throws IOException {
    Call call = Call.get(uri, "*/*", MAX_ERROR_BYTES, firstLimit(), Deadline.after(time));
    admit(call, uri, call.limit());
    // A plain server's silence at a TLS greeting is no outage.
    return exchange(call, uri, new Outages.Server()).statusCode();
  }

  private Reply followRedirects(Call call) throws IOException {
    URI uri = call.uri();
    AddressZone limit = call.limit();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      limit = admit(call, uri, limit);
      Reply reply = new Reply(exchange(call, uri, outages.of(uri)), limit);
      if (!REDIRECTS.contains(reply.status()) || reply.header("Location").isEmpty()) {
        return reply;
      }
      uri = Addresses.follow(uri, reply.header("Location"), "redirect");
      if (!call.form().isEmpty() && !Addresses.sameOrigin(uri, call.uri())) {
        throw unanswered(call + ": refusing to send credentials to another host");
      }
    }
    throw unanswered(call + ": stopped after " + MAX_REDIRECTS + " redirects");
  }

  private boolean isProxied(URI uri) {
    ProxySelector selector = proxy == null ? ProxySelector.getDefault() : proxy;
    return selector != null
        && selector.select(uri).stream().limit(1).anyMatch(way -> way.type() == Proxy.Type.HTTP);
  }

  private AddressZone admit(Call call, URI uri, AddressZone limit) {
    try {
      return guard.admit(uri, limit, isProxied(uri), call.deadline());
    } catch (ImageException e) {
      throw e.prefixed(call + ": ");
    }
  }

  private HttpResponse<byte[]> exchange(Call call, URI uri, Outages.Server server)
      throws IOException {
    if (call.deadline().isExpired()) {
      throw timeout();
    }
    HttpRequest request = request(call, uri);
    try {
      return await(request, call, server, server.enter(call.deadline()));
    } catch (ImageException e) {
      throw e.prefixed(call + ": ");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unanswered(call + ": interrupted");
    }
  }

  private HttpResponse<byte[]> await(
      HttpRequest request, Call call, Outages.Server server, long mark)
      throws IOException, InterruptedException {
    Duration allowed = call.deadline().remaining();
    CompletableFuture<HttpResponse<byte[]>> response =
        client
            .get()
            .sendAsync(
                request,
                head -> {
                  server.replied();
                  return body(head, call.maxBytes());
                });
    try {
      // The client's own timeout ends with the headers, and would let a body trickle for ever.
      return response.get(call.deadline().remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof HttpTimeoutException) {
        server.wasSilent(mark, allowed);
      } else {
        server.replied();
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw timeout();
    } finally {
      if (!response.isDone()) {
        response.cancel(true);
        server.wasSilent(mark, allowed.minus(call.deadline().remaining()));
      }
    }
  }

  private static BoundedBody body(HttpResponse.ResponseInfo head, int maxBytes) {
    return head.statusCode() == 200
        ? BoundedBody.refusing(head, maxBytes, "the reply is larger than " + maxBytes + " bytes")
        : BoundedBody.truncating(MAX_ERROR_BYTES);
  }

  private HttpRequest request(Call call, URI uri) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .header("Accept", call.accept())
            .header("User-Agent", "pratique");
    if (!call.authorization().isEmpty() && Addresses.sameOrigin(uri, call.uri())) {
      // The JDK would refuse these too, but quote the credential in its message.
      if (!call.authorization().chars().allMatch(c -> c >= ' ' && c <= '~')) {
        throw unanswered(call + ": the token has characters that no header can carry");
      }
      request.header("Authorization", call.authorization());
    }
    if (proxy instanceof EnvironmentProxies proxies) {
      proxies.authorization(uri).ifPresent(login -> request.header("Proxy-Authorization", login));
    }
    if (call.form().isEmpty()) {
      return (call.method().equals("GET")
              ? request
              : request.method(call.method(), HttpRequest.BodyPublishers.noBody()))
          .build();
    }
    return request
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(call.form()))
        .build();
  }

  private static Optional<Duration> retryAfter(Reply reply) {
    String value = reply.header("Retry-After").strip();
    try {
      return Optional.of(
          value.contains(",")
              ? Duration.between(
                  Instant.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME))
              : Duration.ofSeconds(Long.parseLong(value)));
    } catch (DateTimeException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static Duration backoff(int attempt) {
    long millis = FIRST_BACKOFF_MILLIS << (attempt - 1);
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 2));
  }

  /** Waits, unless the deadline would pass meanwhile. */
  private static boolean pause(Duration time, Call call) {
    if (time.compareTo(call.deadline().remaining()) >= 0) {
      return false;
    }
    try {
      Thread.sleep(time.isNegative() ? 0 : time.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static boolean isPermanent(IOException e) {
    return e instanceof ConnectException
        || causedBy(e, CertificateException.class)
        || causedBy(e, BoundedBody.TooLargeException.class);
  }

  private static ImageException failure(Call call, IOException e) {
    String cause;
    if (causedBy(e, BoundedBody.TooLargeException.class)) {
      cause = Throwables.getRootCause(e).getMessage();
    } else if (causedBy(e, UnresolvedAddressException.class)) {
      cause = "no such host";
    } else if (e instanceof ConnectException) {
      cause = Objects.requireNonNullElse(e.getMessage(), "connection refused");
    } else if (causedBy(e, CertificateException.class)) {
      cause = "the server's certificate is not trusted: " + Throwables.getRootCause(e).getMessage();
    } else if (e instanceof HttpTimeoutException || e instanceof SSLException) {
      cause = e.getMessage();
    } else {
      // The JDK's own message may quote what the server sent.
      cause = "the connection broke off, or the reply is not HTTP";
    }
    return unanswered(call + ": " + cause);
  }

  private static boolean causedBy(Throwable error, Class<?> type) {
    return Throwables.getCausalChain(error).stream().anyMatch(type::isInstance);
  }

  private static HttpTimeoutException timeout() {
    return new HttpTimeoutException("no answer by the deadline (limit: timeout)");
  }

  private static HttpClient newClient(
      List<X509Certificate> authorities, @Nullable ProxySelector proxy) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(CONNECT_TIMEOUT);
    if (proxy != null) {
      builder.proxy(proxy);
    }
    if (!authorities.isEmpty()) {
      builder.sslContext(TlsTrust.withAuthorities(authorities));
    }
    return builder.build();
  }
}
