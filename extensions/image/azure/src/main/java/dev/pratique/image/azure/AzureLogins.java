package dev.pratique.image.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.TokenRequestContext;
import com.azure.core.exception.AzureException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The provider {@code azure}, which logs in to Azure Container Registry. Thread-safe. */
@Incubating
public final class AzureLogins implements LoginProvider {
  private static final Pattern REGISTRY =
      Pattern.compile("(?:[a-z0-9-]+\\.){1,3}azurecr\\.(?:io|cn|us)");

  /** A token for this audience opens registries, and nothing else in the subscription. */
  private static final String SCOPE = "https://containerregistry.azure.net/.default";

  private static final String TOKEN_USER = "00000000-0000-0000-0000-000000000000";

  /** A registry's refresh token lasts three hours. */
  private static final Duration LIFETIME = Duration.ofHours(1);

  private final Supplier<AzureAccess> access;

  /** Uses the SDK's default credential. */
  public AzureLogins() {
    this(AzureAccess.DEFAULT);
  }

  AzureLogins(Supplier<AzureAccess> access) {
    this.access = access;
  }

  @Override
  public String name() {
    return "azure";
  }

  @Override
  public boolean serves(String registry) {
    return REGISTRY.matcher(registry).matches();
  }

  @Override
  public Lookup<Login> logIn(String registry, Deadline deadline) {
    if (!serves(registry)) {
      return Lookup.absent();
    }
    try (HttpResponse reply = access.get().http().sendSync(exchange(registry), Context.NONE)) {
      if (reply.getStatusCode() != 200) {
        return Lookup.failed(
            registry + " did not take the identity: status code " + reply.getStatusCode());
      }
      String token =
          new ObjectMapper()
              .readTree(reply.getBodyAsBinaryData().toBytes())
              .path("refresh_token")
              .asText();
      return token.isEmpty()
          ? Lookup.failed(registry + " gave no token")
          : Lookup.found(Login.of(Credentials.password(TOKEN_USER, token), LIFETIME));
    } catch (IOException e) {
      return Lookup.failed("the reply of " + registry + " is not JSON");
    } catch (AzureException | UncheckedIOException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }

  /** The SDK's registry client makes this call too, but does not hand out the token. */
  private HttpRequest exchange(String registry) {
    String token =
        access.get().identity().getTokenSync(new TokenRequestContext().addScopes(SCOPE)).getToken();
    return new HttpRequest(HttpMethod.POST, "https://" + registry + "/oauth2/exchange")
        .setHeader(HttpHeaderName.CONTENT_TYPE, "application/x-www-form-urlencoded")
        .setBody(
            "grant_type=access_token&service="
                + registry
                + "&access_token="
                + URLEncoder.encode(token, UTF_8));
  }
}
