package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The pull and discovery parts of the OCI distribution specification 1.1. Thread-safe. */
public final class DistributionClient {
  private static final String MANIFEST_TYPES =
      String.join(
          ",",
          OciManifest.MANIFEST,
          OciManifest.INDEX,
          "application/vnd.docker.distribution.manifest.v2+json",
          "application/vnd.docker.distribution.manifest.list.v2+json");

  /** How registries without the referrers API answer it. */
  private static final Set<Integer> NO_REFERRERS_API = Set.of(400, 404, 405, 406, 501);

  private static final int MAX_PAGES = 50;

  /** Some plain HTTP servers wait in silence for the rest of what is really a TLS greeting. */
  private static final Duration TLS_PROBE_TIME = Duration.ofSeconds(3);

  private final Transport transport;
  private final Authenticator authenticator;
  private final List<Wildcard> plainHttp;
  private final boolean plainHttpOnLoopback;
  private final Cache<String, String> schemes =
      CacheBuilder.newBuilder().maximumSize(1024).expireAfterWrite(Duration.ofMinutes(10)).build();

  public DistributionClient(
      Transport transport, List<Wildcard> plainHttp, boolean plainHttpOnLoopback) {
    this.transport = transport;
    this.authenticator = new Authenticator(transport);
    this.plainHttp = plainHttp;
    this.plainHttpOnLoopback = plainHttpOnLoopback;
  }

  public RegistryReply fetch(RegistryRequest request) {
    return answer(
        request,
        uri ->
            switch (request.kind()) {
              case MANIFEST -> manifest(get(uri, MANIFEST_TYPES, request));
              case BLOB -> content(get(uri, "*/*", request));
              case REFERRERS -> referrers(uri, request);
            });
  }

  /** Asks with HEAD, which no registry counts as a pull, and with GET if that tells too little. */
  public RegistryReply resolve(RegistryRequest request) {
    return answer(
        request,
        uri -> {
          Reply head = authenticator.send(call(uri, MANIFEST_TYPES, request).asHead(), request);
          String digest = head.header("Docker-Content-Digest");
          if (head.status() == 200
              && !digest.isEmpty()
              && !head.header("Content-Type").contains("manifest.v1+prettyjws")) {
            return RegistryReply.digest(digest);
          }
          if (head.isTransient()) {
            throw head.failure();
          }
          return manifest(get(uri, MANIFEST_TYPES, request));
        });
  }

  private Reply get(URI uri, String accept, RegistryRequest request) {
    return authenticator.send(call(uri, accept, request), request);
  }

  private Call call(URI uri, String accept, RegistryRequest request) {
    return Call.get(uri, accept, request.maxBytes(), transport.firstLimit(), request.deadline());
  }

  private RegistryReply answer(RegistryRequest request, Function<URI, RegistryReply> exchange) {
    try {
      return exchange.apply(address(request));
    } catch (ImageException e) {
      if (e.isLoginRefused()) {
        return RegistryReply.loginRefused(e.getMessage());
      }
      if (e.isRejection()) {
        return RegistryReply.refused(e.getMessage());
      }
      schemes.invalidate(request.registry());
      return RegistryReply.failed(e.getMessage());
    }
  }

  private URI address(RegistryRequest request) {
    String registry = request.registry();
    String host = registry.equals(Repository.DOCKER_HUB) ? Repository.DOCKER_HUB_HOST : registry;
    URI secure;
    try {
      secure = new URI("https://" + host + request.path()).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw rejected("invalid registry " + registry);
    }
    if (secure.getPort() > 65_535) {
      throw rejected("invalid registry " + registry);
    }
    boolean mayBePlain =
        request.allowsInsecure()
            || Wildcard.anyMatches(plainHttp, registry)
            || (plainHttpOnLoopback && Addresses.isLoopback(secure));
    return mayBePlain
        ? URI.create(scheme(secure, request) + "://" + host + request.path())
        : secure;
  }

  private String scheme(URI secure, RegistryRequest request) {
    String scheme = schemes.getIfPresent(request.registry());
    if (scheme == null) {
      Duration third = request.deadline().remaining().dividedBy(3);
      Duration time = Collections.min(List.of(third, TLS_PROBE_TIME));
      scheme = transport.lacksTls(secure.resolve("/v2/"), time) ? "http" : "https";
      schemes.put(request.registry(), scheme);
    }
    return scheme;
  }

  private static RegistryReply manifest(Reply reply) {
    String announced = reply.header("Docker-Content-Digest");
    if (reply.status() == 200
        && !announced.isEmpty()
        && !Digest.parse(announced).matches(reply.body())) {
      throw rejected(
          "the manifest at " + Addresses.printable(reply.uri()) + " does not match " + announced);
    }
    return content(reply);
  }

  private static RegistryReply content(Reply reply) {
    if (reply.status() == 200) {
      return RegistryReply.found(reply.body());
    }
    if (reply.status() == 404) {
      return RegistryReply.absent(reply.problem());
    }
    throw reply.failure();
  }

  private RegistryReply referrers(URI first, RegistryRequest request) {
    Reply page = get(first, OciManifest.INDEX, request);
    if ((NO_REFERRERS_API.contains(page.status()) && !page.wantsTls())
        || (page.status() == 200 && !page.header("Content-Type").contains("json"))) {
      return RegistryReply.absent(page.problem());
    }
    ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", OciManifest.INDEX);
    ArrayNode manifests = index.putArray("manifests");
    int bytesLeft = request.maxBytes();
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      // A page that is missing would hide attestations, so it is no absence.
      if ((pages > 0 && page.status() != 200)
          || content(page).kind() == RegistryReply.Kind.ABSENT) {
        throw unanswered(page.problem());
      }
      JsonNode listed = Documents.object(page.body(), "the list of referrers");
      manifests.addAll(Documents.list(listed, "manifests", Integer.MAX_VALUE));
      Optional<String> link = HeaderLists.nextLink(page.headers("Link"));
      if (link.isEmpty()) {
        return RegistryReply.found(JsonText.bytes(index));
      }
      URI next = Addresses.follow(page.uri(), link.get(), "next page");
      bytesLeft -= page.body().length;
      Call call =
          Call.get(next, OciManifest.INDEX, bytesLeft, page.nextLimit(), request.deadline());
      page =
          Addresses.sameOrigin(next, first)
              ? authenticator.send(call, request)
              : transport.send(call);
    }
    throw rejected(Addresses.printable(first) + " has more than " + MAX_PAGES + " pages");
  }
}
