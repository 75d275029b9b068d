package dev.pratique.image.google;

import static dev.pratique.testing.TestServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.auth.oauth2.UserCredentials;
import dev.pratique.Deadline;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.KeyService;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real SDK against a server that follows the documented APIs of OAuth and Cloud KMS. */
class GoogleTest {
  private static final String KEY = "projects/acme/locations/global/keyRings/ci/cryptoKeys/release";
  private static final String VERSIONS = "/v1/" + KEY + "/cryptoKeyVersions";

  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));
  private final Map<String, String> replies = new ConcurrentHashMap<>();
  private final AtomicInteger tokens = new AtomicInteger();
  private TestServer server;
  private GoogleIdentity identity;
  private GoogleKeys keys;

  @BeforeEach
  void start() throws IOException {
    server = new TestServer();
    server.handler =
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          String body =
              path.equals("/token")
                  ? "{'access_token':'token%s','expires_in':3600}"
                      .formatted(tokens.incrementAndGet())
                  : replies.getOrDefault(path, error(404, "NOT_FOUND"));
          JsonNode json = new ObjectMapper().readTree(body.replace('\'', '"'));
          reply(
              exchange,
              json.at("/error/code").asInt(200),
              json.toString(),
              "Content-Type",
              "application/json");
        };
    identity =
        () ->
            UserCredentials.newBuilder()
                .setClientId("id")
                .setClientSecret("secret")
                .setRefreshToken("refresh")
                .setTokenServerUri(URI.create(server.url() + "/token"))
                .build();
    keys = new GoogleKeys(identity, server.url());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static String error(int code, String status) {
    return "{'error':{'code':%s,'status':'%s','message':'it says why'}}".formatted(code, status);
  }

  private PublicKey version(int number) {
    String pem = InMemoryRegistry.create().newKeySigner().pem();
    replies.put(VERSIONS + "/" + number + "/publicKey", "{'pem':" + TextNode.valueOf(pem) + "}");
    replies.put(
        VERSIONS,
        "{'cryptoKeyVersions':[{'name':'%s/cryptoKeyVersions/%s'}]}".formatted(KEY, number));
    return KeyService.parseKey(pem);
  }

  @Test
  void readsTheNamedVersionOrTheLastThatIsEnabled() {
    PublicKey first = version(1);
    assertThat(keys.find("gcpkms://" + KEY, deadline).value()).contains(first);
    assertThat(server.requests.get(1))
        .contains(VERSIONS + "?filter=state%3DENABLED&orderBy=name%20desc")
        .endsWith("Bearer token1");

    PublicKey second = version(2);
    assertThat(keys.find("gcpkms://" + KEY, deadline).value()).contains(second);
    assertThat(keys.find("gcpkms://" + KEY + "/versions/1", deadline).value()).contains(first);
    assertThat(keys.find("gcpkms://" + KEY + "/cryptoKeyVersions/1", deadline).value())
        .contains(first);
    assertThat(tokens).hasValue(1);
  }

  @Test
  void tellsAKeyThatIsGoneFromOneThatCannotBeRead() {
    assertThat(keys.find("gcpkms://" + KEY, deadline).isAbsent()).isTrue();
    replies.put(VERSIONS, "{}");
    assertThat(keys.find("gcpkms://" + KEY, deadline).isAbsent()).isTrue();
    replies.put(VERSIONS + "/1/publicKey", error(400, "FAILED_PRECONDITION"));
    assertThat(keys.find("gcpkms://" + KEY + "/versions/1", deadline).isAbsent()).isTrue();

    replies.put(VERSIONS, error(403, "PERMISSION_DENIED"));
    assertThat(keys.find("gcpkms://" + KEY, deadline).failure()).contains("it says why");
    assertThat(keys.find("gcpkms://" + KEY + "/../other", deadline).failure().orElseThrow())
        .startsWith("a key is named as");
  }

  @Test
  void eachLoginHasAFreshTokenAndItsLifetime() {
    GoogleLogins logins = new GoogleLogins(identity);
    for (String token : List.of("token1", "token2")) {
      LoginProvider.Login login =
          logins.logIn("europe-docker.pkg.dev", deadline).value().orElseThrow();
      assertThat(login.credentials()).isEqualTo(Credentials.password("oauth2accesstoken", token));
      assertThat(login.lifetime()).isBetween(Duration.ofMinutes(55), Duration.ofHours(1));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gcr.io, true",
    "eu.gcr.io, true",
    "europe-west1-docker.pkg.dev, true",
    "notgcr.io, false",
    "gcr.io.example, false",
    "docker.pkg.dev.example, false"
  })
  void servesOnlyItsOwnHosts(String registry, boolean isServed) {
    assertThat(new GoogleLogins(identity).serves(registry)).isEqualTo(isServed);
  }
}
