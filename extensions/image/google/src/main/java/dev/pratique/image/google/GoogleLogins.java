package dev.pratique.image.google;

import com.google.auth.oauth2.AccessToken;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The provider {@code google}, which logs in to Artifact Registry and gcr.io. Thread-safe. */
@Incubating
public final class GoogleLogins implements LoginProvider {
  private static final Pattern REGISTRY =
      Pattern.compile("(?:[a-z0-9-]+\\.)?gcr\\.io|[a-z0-9-]+-docker\\.pkg\\.dev");
  private static final Duration UNSTATED_LIFETIME = Duration.ofMinutes(5);

  private final GoogleIdentity identity;

  /** Uses the application default credentials. */
  public GoogleLogins() {
    this(GoogleIdentity.applicationDefault());
  }

  GoogleLogins(GoogleIdentity identity) {
    this.identity = identity;
  }

  @Override
  public String name() {
    return "google";
  }

  @Override
  public boolean serves(String registry) {
    return REGISTRY.matcher(registry).matches();
  }

  @Override
  public Lookup<Login> logIn(String registry, Deadline deadline) {
    try {
      AccessToken token = identity.scoped().refreshAccessToken();
      return Lookup.found(
          Login.of(
              Credentials.password("oauth2accesstoken", token.getTokenValue()),
              Optional.ofNullable(token.getExpirationTime())
                  .map(expiry -> Duration.between(Instant.now(), expiry.toInstant()))
                  .orElse(UNSTATED_LIFETIME)));
    } catch (IOException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }
}
