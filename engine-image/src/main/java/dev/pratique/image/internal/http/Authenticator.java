package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.json.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers a registry's challenges, and keeps the answers for as long as they last. Thread-safe. */
final class Authenticator {
  private static final int MAX_TOKEN_REPLY_BYTES = 256 << 10;
  private static final long DEFAULT_TOKEN_SECONDS = 60;
  private static final Duration LONGEST_KEPT = Duration.ofHours(1);

  private record Access(String origin, String repository, @Nullable Credentials credentials) {}

  private record Grant(String authorization, Deadline expiry) {}

  private final Transport transport;
  private final Cache<Access, Grant> grants =
      CacheBuilder.newBuilder().maximumSize(1024).expireAfterWrite(LONGEST_KEPT).build();

  Authenticator(Transport transport) {
    this.transport = transport;
  }

  /** Sends a call to the registry, logging in if it asks for that. */
  Reply send(Call call, RegistryRequest request) {
    URI uri = call.uri();
    Credentials credentials = request.credentials().orElse(null);
    Access access =
        new Access(uri.getScheme() + "://" + uri.getAuthority(), request.repository(), credentials);
    Grant known = grants.getIfPresent(access);
    String authorization = known == null || known.expiry.isExpired() ? "" : known.authorization;
    Reply reply = transport.send(call.withAuthorization(authorization));
    // A host that a redirect led to gets no credentials by asking for them, either.
    if (!Addresses.sameOrigin(reply.uri(), uri)) {
      return reply;
    }
    if (reply.status() == 401) {
      Reply loggedIn =
          retry(call, reply, Challenge.best(reply.headers("WWW-Authenticate")), access, request);
      return loggedIn == null ? reply : loggedIn;
    }
    return reply.status() == 404 && credentials != null && authorization.isEmpty()
        ? retryHidden(call, reply, access, request)
        : reply;
  }

  /** Some registries hide a private repository behind a 404, and never ask for the login. */
  private Reply retryHidden(Call call, Reply hidden, Access access, RegistryRequest request) {
    Reply ping =
        transport.send(
            Call.get(
                call.uri().resolve("/v2/"),
                "*/*",
                MAX_TOKEN_REPLY_BYTES,
                call.limit(),
                call.deadline()));
    Optional<Challenge> challenge =
        Addresses.sameOrigin(ping.uri(), call.uri())
            ? Challenge.best(ping.headers("WWW-Authenticate"))
            : Optional.empty();
    try {
      Reply loggedIn =
          retry(
              call,
              ping,
              challenge.or(() -> Optional.of(new Challenge("basic", Map.of()))),
              access,
              request);
      return loggedIn == null || loggedIn.status() == 401 || loggedIn.status() == 403
          ? hidden
          : loggedIn;
    } catch (ImageException e) {
      if (e.isLoginRefused()) {
        return hidden;
      }
      throw e;
    }
  }

  private @Nullable Reply retry(
      Call call,
      Reply asking,
      Optional<Challenge> challenge,
      Access access,
      RegistryRequest request) {
    Grant grant =
        challenge.map(one -> answer(one, asking, access.credentials, request)).orElse(null);
    if (grant == null) {
      return null;
    }
    Reply reply = transport.send(call.withAuthorization(grant.authorization));
    if (reply.status() != 401) {
      grants.put(access, grant);
    }
    return reply;
  }

  private @Nullable Grant answer(
      Challenge challenge,
      Reply asking,
      @Nullable Credentials credentials,
      RegistryRequest request) {
    if (credentials != null && credentials.kind() == Credentials.Kind.REGISTRY_TOKEN) {
      return new Grant("Bearer " + credentials.secret(), Deadline.after(LONGEST_KEPT));
    }
    if (challenge.scheme().equals("bearer")) {
      return token(challenge, asking, credentials, request);
    }
    return basic(credentials).isEmpty()
        ? null
        : new Grant(basic(credentials), Deadline.after(LONGEST_KEPT));
  }

  private Grant token(
      Challenge challenge,
      Reply asking,
      @Nullable Credentials credentials,
      RegistryRequest request) {
    URI uri = asking.uri();
    if (challenge.parameter("realm").isEmpty()) {
      throw unanswered(Addresses.printable(uri) + " asks for a token but names no token service");
    }
    URI realm = Addresses.follow(uri, challenge.parameter("realm"), "token service");
    String parameters = parameters(challenge, request);
    String form = "";
    if (credentials != null && credentials.kind() == Credentials.Kind.IDENTITY_TOKEN) {
      form =
          parameters
              + "&grant_type=refresh_token&client_id=pratique&refresh_token="
              + encoded(credentials.secret());
    } else {
      realm = URI.create(realm + (realm.getRawQuery() == null ? "?" : "&") + parameters);
    }
    Call call =
        Call.get(
                realm,
                "application/json",
                MAX_TOKEN_REPLY_BYTES,
                asking.nextLimit(),
                request.deadline())
            .withAuthorization(basic(credentials));
    Reply reply = transport.send(form.isEmpty() ? call : call.posting(form));
    if (reply.status() != 200) {
      throw reply.failure();
    }
    return grant(reply);
  }

  private static Grant grant(Reply reply) {
    String what = "the reply of the token service " + Addresses.printable(reply.uri());
    JsonNode body = Documents.object(reply.body(), what);
    String token = Json.text(body, Json.text(body, "token").isEmpty() ? "access_token" : "token");
    if (token.isEmpty()) {
      throw rejected(what + " has no token");
    }
    long seconds = body.path("expires_in").asLong();
    return new Grant(
        "Bearer " + token,
        Deadline.after(Duration.ofSeconds(seconds > 0 ? seconds : DEFAULT_TOKEN_SECONDS)));
  }

  // A mirror that renames repositories names the scope that it wants; ask for that one too.
  private static String parameters(Challenge challenge, RegistryRequest request) {
    String service = challenge.parameter("service");
    return Stream.concat(
                Stream.of("repository:" + request.repository() + ":pull"),
                HeaderLists.split(challenge.parameter("scope"), ' ').stream()
                    .filter(scope -> scope.endsWith(":pull")))
            .distinct()
            .map(scope -> "scope=" + encoded(scope))
            .collect(Collectors.joining("&"))
        + (service.isEmpty() ? "" : "&service=" + encoded(service));
  }

  private static String basic(@Nullable Credentials credentials) {
    if (credentials == null || credentials.kind() != Credentials.Kind.PASSWORD) {
      return "";
    }
    byte[] login = (credentials.username() + ":" + credentials.secret()).getBytes(UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(login);
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
