package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.http.BoundedBody;
import java.io.IOException;
import java.net.ConnectException;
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

  /**
   * One request.
   *
   * @param authorization the header for the origin of {@code uri} alone; empty for none
   * @param form the body of a POST; empty for a GET
   */
  record Call(
      URI uri, String accept, String authorization, String form, int maxBytes, Deadline deadline) {
    @Override
    public String toString() {
      return (form.isEmpty() ? "Get \"" : "Post \"") + Addresses.printable(uri) + "\"";
    }
  }

  public Transport(List<X509Certificate> authorities, @Nullable ProxySelector proxy, int attempts) {
    this.client = Suppliers.memoize(() -> newClient(authorities, proxy));
    this.attempts = attempts;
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
   * Returns whether something listens there that does not speak TLS. A certificate that is not
   * trusted is still TLS.
   */
  boolean lacksTls(URI uri, Deadline deadline) {
    Call call = new Call(uri, "*/*", "", "", 1 << 10, deadline);
    try {
      exchange(call, uri);
      return false;
    } catch (IOException e) {
      // A name without a port has another one for plain HTTP, where something may well listen.
      return !isPermanent(e) || (e instanceof ConnectException && uri.getPort() < 0);
    }
  }

  private Reply followRedirects(Call call) throws IOException {
    URI uri = call.uri();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Reply reply = exchange(call, uri);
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

  private Reply exchange(Call call, URI uri) throws IOException {
    if (call.deadline().isExpired()) {
      throw timeout();
    }
    CompletableFuture<HttpResponse<byte[]>> response =
        client.get().sendAsync(request(call, uri), info -> body(info, call.maxBytes()));
    try {
      // The client's own timeout ends with the headers, and would let a body trickle for ever.
      return new Reply(response.get(call.deadline().remaining().toNanos(), TimeUnit.NANOSECONDS));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (TimeoutException e) {
      response.cancel(true);
      throw timeout();
    } catch (InterruptedException e) {
      response.cancel(true);
      Thread.currentThread().interrupt();
      throw unanswered(call + ": interrupted");
    }
  }

  private static BoundedBody body(HttpResponse.ResponseInfo head, int maxBytes) {
    return head.statusCode() == 200
        ? BoundedBody.refusing(head, maxBytes, "the reply is larger than " + maxBytes + " bytes")
        : BoundedBody.truncating(MAX_ERROR_BYTES);
  }

  private static HttpRequest request(Call call, URI uri) {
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
    if (!call.form().isEmpty()) {
      request
          .header("Content-Type", "application/x-www-form-urlencoded")
          .POST(HttpRequest.BodyPublishers.ofString(call.form()));
    }
    return request.build();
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
    if (causedBy(e, UnresolvedAddressException.class)) {
      cause = "no such host";
    } else if (e instanceof ConnectException) {
      cause = Objects.requireNonNullElse(e.getMessage(), "connection refused");
    } else if (causedBy(e, CertificateException.class)) {
      cause = "the server's certificate is not trusted: " + Throwables.getRootCause(e).getMessage();
    } else {
      cause = Objects.requireNonNullElse(e.getMessage(), "the connection broke off");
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
