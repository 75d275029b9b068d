package dev.pratique.image.internal.host;

import dev.pratique.Deadline;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Logs in to GitHub's registry with the token in the environment, as its own tools do. */
public record GitHubLogin(Function<String, @Nullable String> environment) implements LoginProvider {
  @Override
  public String name() {
    return "github";
  }

  @Override
  public boolean serves(String registry) {
    return registry.equals("ghcr.io");
  }

  @Override
  public Lookup<Login> logIn(String registry, Deadline deadline) {
    String user = Objects.requireNonNullElse(environment.apply("GITHUB_ACTOR"), "token");
    for (String name : List.of("GITHUB_TOKEN", "GH_TOKEN")) {
      String token = environment.apply(name);
      if (token != null && !token.isBlank()) {
        return Lookup.found(
            Login.of(Credentials.password(user, token.strip()), Duration.ofHours(1)));
      }
    }
    return Lookup.absent();
  }
}
