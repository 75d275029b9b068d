package dev.pratique.image.azure;

import static dev.pratique.testing.TestServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.CredentialUnavailableException;
import com.azure.identity.IntelliJCredentialBuilder;
import com.azure.security.keyvault.keys.models.JsonWebKey;
import com.sun.net.httpserver.HttpExchange;
import dev.pratique.Deadline;
import dev.pratique.image.spi.Credentials;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.net.URLDecoder;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real SDK against a server that follows the documented APIs of Entra, Key Vault and ACR. */
class AzureTest {
  private static final String VAULT = "azurekms://acme.vault.azure.net/";
  private static final String CHALLENGE =
      "Bearer authorization=\"https://login.microsoftonline.com/tenant\", resource=\"https://vault.azure.net\"";

  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));
  private final Map<String, String> stored = new ConcurrentHashMap<>();
  private TestServer server;
  private AzureAccess access;

  @BeforeEach
  void start() throws IOException {
    server = new TestServer();
    server.handler = this::answer;
    HttpClient jdk = new JdkHttpClientBuilder().build();
    // Every request goes to the test's server, with its host at the start of the path.
    HttpClient local =
        request ->
            jdk.send(
                request
                    .copy()
                    .setUrl(request.getUrl().toString().replace("https:/", server.url())));
    TokenCredential identity =
        new ClientSecretCredentialBuilder()
            .tenantId("tenant")
            .clientId("client")
            .clientSecret("secret")
            .disableInstanceDiscovery()
            .httpClient(local)
            .build();
    access = new AzureAccess(identity, local);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().replaceAll("/$", "");
    String form =
        URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8);
    if (path.endsWith("/oauth2/v2.0/token")) {
      String audience = form.replaceAll(".*https://(\\w+)\\.azure\\.net/\\.default.*", "$1");
      send(
          exchange,
          200,
          "{'token_type':'Bearer','expires_in':3600,'access_token':'for-" + audience + "'}");
    } else if (path.endsWith("/oauth2/exchange")) {
      boolean isLetIn =
          form.equals(
              "grant_type=access_token&service=acme.azurecr.io&access_token=for-containerregistry");
      send(exchange, isLetIn ? 200 : 401, isLetIn ? "{'refresh_token':'acr'}" : "{}");
    } else if (!"Bearer for-vault".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      reply(exchange, 401, "", "WWW-Authenticate", CHALLENGE);
    } else {
      send(
          exchange,
          stored.containsKey(path) ? 200 : 404,
          stored.getOrDefault(path, "{'error':{'code':'KeyNotFound'}}"));
    }
  }

  private static void send(HttpExchange exchange, int status, String json) throws IOException {
    reply(exchange, status, json.replace('\'', '"'), "Content-Type", "application/json");
  }

  private PublicKey store(String name, String algorithm, boolean isEnabled) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    KeyPair pair = generator.generateKeyPair();
    JsonWebKey key =
        algorithm.equals("EC")
            ? JsonWebKey.fromEc(pair, Security.getProvider("SunEC"))
            : JsonWebKey.fromRsa(pair);
    key.setD(null).setId("https://acme.vault.azure.net/keys/release/1");
    stored.put(
        "/acme.vault.azure.net/keys/" + name,
        "{'key':%s,'attributes':{'enabled':%s}}".formatted(key.toJsonString(), isEnabled));
    return pair.getPublic();
  }

  private Lookup<PublicKey> find(String uri) {
    return new AzureKeys(() -> access).find(uri, deadline);
  }

  @Test
  void readsTheNamedVersionOrTheCurrentOne() throws Exception {
    PublicKey current = store("release", "EC", true);
    PublicKey older = store("release/0a1b", "RSA", true);

    assertThat(find(VAULT + "release").value()).contains(current);
    assertThat(find(VAULT + "release/0a1b").value()).contains(older);
  }

  @Test
  void aKeyThatIsMissingOrDisabledIsAbsent() throws Exception {
    store("retired", "EC", false);

    assertThat(find(VAULT + "retired").isAbsent()).isTrue();
    assertThat(find(VAULT + "none").isAbsent()).isTrue();
    assertThat(find(VAULT + "../secrets/x").failure().orElseThrow())
        .startsWith("a key is named as");
  }

  @Test
  void aHostOutsideKeyVaultGetsNoToken() {
    assertThat(find("azurekms://vault.example/release").failure().orElseThrow())
        .contains("does not match the requested domain");
    assertThat(server.requests).noneMatch(request -> request.contains("Bearer"));
  }

  @Test
  void exchangesItsIdentityForARegistrysToken() {
    AzureLogins logins = new AzureLogins(() -> access);

    assertThat(logins.logIn("acme.azurecr.io", deadline).value().orElseThrow().credentials())
        .isEqualTo(Credentials.password("00000000-0000-0000-0000-000000000000", "acr"));
    assertThat(logins.logIn("other.azurecr.io", deadline).failure().orElseThrow()).endsWith("401");

    server.requests.clear();
    for (String stranger : List.of("acme.azurecr.io.example", "notazurecr.io")) {
      assertThat(logins.serves(stranger)).isFalse();
      assertThat(logins.logIn(stranger, deadline).isAbsent()).isTrue();
    }
    assertThat(server.requests).isEmpty();
  }

  /** Building it contacts nothing, and shows that it needs none of the libraries left out. */
  @Test
  void theDefaultCredentialCanBeBuilt() {
    assertThat(AzureAccess.DEFAULT.get().identity().getClass().getSimpleName())
        .isEqualTo("DefaultAzureCredential");
  }

  /** It comes before the Azure CLI in the default chain, which any other exception would end. */
  @Test
  void theIdesLoginIsMerelyUnavailable() {
    IntelliJCredentialBuilder builder = new IntelliJCredentialBuilder();
    builder.httpClient(access.http());
    TokenCredential ide = builder.build();

    assertThatThrownBy(() -> ide.getTokenSync(new TokenRequestContext().addScopes("scope")))
        .isInstanceOf(CredentialUnavailableException.class);
  }
}
