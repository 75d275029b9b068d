package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.budget.AbortException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One task's way to the host's registry, through its mirrors and with a login. Not thread-safe. */
public final class RegistryConnection implements RegistryReader.Access {
  private final SettingValues settings;
  private final RegistryLogins logins;
  private final Requester requester;
  private final Map<Repository, Optional<Credentials>> accepted = new HashMap<>();

  public RegistryConnection(SettingValues settings, RegistryLogins logins, Requester requester) {
    this.settings = settings;
    this.logins = logins;
    this.requester = requester;
  }

  /** Returns the host's registry, or aborts the rule. */
  public ImageRegistry registry() {
    return Optional.ofNullable(settings.registry())
        .orElseThrow(
            () ->
                new AbortException(
                    "the rule needs an image registry, but the engine was given none"
                        + " (`ImageSettings.registry`, or `--registry` on the command line)"));
  }

  @Override
  public RegistryReply fetch(
      RegistryRequest.Kind kind, Repository repository, String reference, int maxBytes) {
    return send(kind, repository, reference, maxBytes, registry()::fetch);
  }

  @Override
  public RegistryReply resolve(Repository repository, String tag, int maxBytes) {
    return send(RegistryRequest.Kind.MANIFEST, repository, tag, maxBytes, registry()::resolve);
  }

  private RegistryReply send(
      RegistryRequest.Kind kind,
      Repository named,
      String reference,
      int maxBytes,
      Function<RegistryRequest, RegistryReply> method) {
    if (requester.deadline().isExpired()) {
      throw ImageException.timeout();
    }
    Repository repository = settings.mirrors().locate(named);
    RegistryRequest request;
    try {
      request =
          RegistryRequest.of(
                  kind, repository.registry(), repository.name(), reference, requester.deadline())
              .withMaxBytes(maxBytes)
              .withInsecure(requester.access().allowsInsecure());
    } catch (IllegalArgumentException e) {
      throw rejected(String.valueOf(e.getMessage()));
    }
    Function<Optional<Credentials>, RegistryReply> attempt =
        login -> {
          RegistryReply reply =
              HostCalls.guarded(
                  "the registry",
                  () -> method.apply(login.map(request::withCredentials).orElse(request)));
          if (reply.kind() == RegistryReply.Kind.FOUND) {
            accepted.put(repository, login);
          }
          return reply;
        };
    return accepted.containsKey(repository)
        ? attempt.apply(requireNonNull(accepted.get(repository)))
        : logins.tryEach(repository, requester, attempt);
  }
}
