package dev.pratique.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.http.BoundedBody;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Makes the service calls of policies, to the URLs on an allow-list and to no others.
 *
 * <pre>{@code
 * CallHandler calls = HttpCalls.builder().allow("https://inventory.platform.svc/api/").build();
 * PolicyEngine engine = PolicyEngine.builder().serviceCalls(calls).build();
 * }</pre>
 *
 * <p>A call ends at the evaluation's deadline, and a reply at the size limit. A redirect is
 * followed only to another URL on the list. No credentials are sent but the policy's own headers,
 * and those only to the server that the policy names. Thread-safe. The JDK's HTTP client, and with
 * it a thread, is started by the first call.
 */
public final class HttpCalls implements CallHandler {
  private static final int MOST_REDIRECTS = 5;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private final List<UrlPrefix> allowed;
  private final List<UrlPrefix> queries;
  private final int maxResponseSize;
  private final HttpClients clients = new HttpClients();

  private HttpCalls(Builder builder) {
    this.allowed = List.copyOf(builder.allowed);
    this.queries = List.copyOf(builder.queries);
    this.maxResponseSize = builder.maxResponseSize;
  }

  /** Starts with an empty allow-list, which refuses every call. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public Lookup<JsonNode> call(Call call, Deadline deadline) {
    return make(call, deadline, this::read);
  }

  @Override
  public Lookup<Reply> exchange(Call call, Deadline deadline) {
    return make(call, deadline, this::readWithStatus);
  }

  @Override
  public boolean onlyReads(Call call) {
    try {
      URI url = new URI(call.url());
      return queries.stream().anyMatch(prefix -> prefix.covers(url));
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private <T> Lookup<T> make(
      Call call, Deadline deadline, Function<HttpResponse<byte[]>, Lookup<T>> reader) {
    try {
      return follow(call, deadline, reader);
    } catch (URISyntaxException e) {
      return Lookup.failed("the URL is malformed: " + e.getReason());
    } catch (IllegalArgumentException e) {
      // The JDK's message may quote a header's value.
      return Lookup.failed("a header is malformed, or one that only the client may set");
    } catch (GeneralSecurityException e) {
      return Lookup.failed("the caBundle holds no readable PEM certificate");
    } catch (EvaluationException | AbortException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    } catch (TimeoutException e) {
      return Lookup.failed("no whole reply came by the deadline");
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      return Lookup.failed(requireNonNullElse(cause.getMessage(), "the server cannot be reached"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Lookup.failed("the call was interrupted");
    }
  }

  private <T> Lookup<T> follow(
      Call call, Deadline deadline, Function<HttpResponse<byte[]>, Lookup<T>> reader)
      throws URISyntaxException,
          GeneralSecurityException,
          ExecutionException,
          InterruptedException,
          TimeoutException {
    URI first = new URI(call.url());
    URI url = first;
    boolean posts = call.method().equals("POST");
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      URI target = url;
      if (allowed.stream().noneMatch(prefix -> prefix.covers(target))) {
        return Lookup.failed(
            (redirects == 0 ? "the URL" : "the redirect's target") + " is not on the allow-list");
      }
      HttpRequest request = request(call, url, posts, UrlPrefix.haveSameOrigin(first, url));
      HttpResponse<byte[]> reply = send(clients.trusting(call.caBundle()), request, deadline);
      int status = reply.statusCode();
      Optional<String> location = reply.headers().firstValue("Location");
      if (!REDIRECTS.contains(status) || location.isEmpty()) {
        return reader.apply(reply);
      }
      url = url.resolve(new URI(location.get()));
      posts &= status >= 307;
    }
    return Lookup.failed("there were more than " + MOST_REDIRECTS + " redirects");
  }

  private static HttpRequest request(Call call, URI url, boolean posts, boolean sendsHeaders) {
    HttpRequest.Builder request = HttpRequest.newBuilder(url).header("Accept", "application/json");
    if (posts) {
      byte[] body = JsonText.bytes(call.body().orElseGet(Json::object));
      request
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }
    if (sendsHeaders) {
      call.headers().forEach(request::setHeader);
    }
    return request.build();
  }

  /** The client's own timeout ends with the headers, so a slow body needs this wait. */
  private HttpResponse<byte[]> send(HttpClient client, HttpRequest request, Deadline deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    if (deadline.isExpired()) {
      throw new TimeoutException();
    }
    CompletableFuture<HttpResponse<byte[]>> reply =
        client.sendAsync(
            request,
            head ->
                BoundedBody.refusing(
                    head,
                    maxResponseSize,
                    "the reply has more than "
                        + maxResponseSize
                        + " bytes (limit: maxResponseSize)"));
    try {
      return reply.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } finally {
      reply.cancel(true);
    }
  }

  private Lookup<JsonNode> read(HttpResponse<byte[]> reply) {
    int status = reply.statusCode();
    if (status == 404) {
      return Lookup.absent();
    }
    if (status / 100 != 2) {
      return Lookup.failed("HTTP " + status);
    }
    return Lookup.found(parse(reply.body()));
  }

  private Lookup<Reply> readWithStatus(HttpResponse<byte[]> reply) {
    JsonNode body;
    try {
      body = parse(reply.body());
    } catch (EvaluationException notJson) {
      body = null;
    }
    return Lookup.found(Reply.of(reply.statusCode(), body));
  }

  private JsonNode parse(byte[] body) {
    // A host that allows a large reply allows the values that such a reply really has.
    int values = Math.max(Limits.defaults().documentValues(), maxResponseSize / 8);
    Limits limits = Limits.defaults().withDocumentSize(maxResponseSize).withDocumentValues(values);
    return JsonText.parse(body, limits);
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final List<UrlPrefix> allowed = new ArrayList<>();
    private final List<UrlPrefix> queries = new ArrayList<>();
    private int maxResponseSize = 2 << 20;

    private Builder() {}

    /**
     * Allows a server, or a path on it and everything below. The scheme, host and port have to be
     * the same; {@code https://*.platform.svc} stands for every host below that domain. Hosts are
     * compared by name, so list only names whose DNS you trust.
     *
     * @throws IllegalArgumentException if this is no http or https URL, or has a user or a query
     */
    public Builder allow(String urlPrefix) {
      allowed.add(UrlPrefix.parse(urlPrefix));
      return this;
    }

    /**
     * Does as {@link #allow}, and vouches that a POST there only asks a question. Only such a POST
     * is sent during a dry run or a scan.
     */
    public Builder allowQueries(String urlPrefix) {
      queries.add(UrlPrefix.parse(urlPrefix));
      return allow(urlPrefix);
    }

    /**
     * Sets the bytes that a reply may have; 2 MiB by default.
     *
     * @throws IllegalArgumentException if it is not positive
     */
    public Builder maxResponseSize(int bytes) {
      if (bytes <= 0) {
        throw new IllegalArgumentException("maxResponseSize has to be positive");
      }
      this.maxResponseSize = bytes;
      return this;
    }

    /** Returns the handler, which later changes to this builder do not reach. */
    public HttpCalls build() {
      return new HttpCalls(this);
    }
  }
}
