package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.concurrent.RenewingCache;
import dev.pratique.image.internal.credentials.Logins;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.CredentialSource;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.image.spi.RegistryReply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the logins that a policy may use for a repository. Thread-safe. */
public final class RegistryLogins {
  private final ClusterSecrets secrets;
  private final @Nullable CredentialSource hostLogins;
  private final Supplier<List<LoginProvider>> providers;
  private final RenewingCache<LoginProvider.Login> cloudLogins =
      new RenewingCache<>(LoginProvider.Login::lifetime);

  public RegistryLogins(SettingValues settings, ClusterSecrets secrets) {
    this.secrets = secrets;
    this.hostLogins = settings.credentials();
    this.providers =
        settings.withClassPath(
            Stream.concat(
                    settings.loginProviders().stream(), Stream.of(new GitHubLogin(System::getenv)))
                .toList(),
            LoginProvider.class);
  }

  /**
   * Makes a request with one login after another, an empty one being anonymous, until the registry
   * takes one. A login is looked up only when its turn comes. Some registries say of what a login
   * may not see that it is not there, so then the other logins that were named are tried too. If
   * none is taken, that absence or else the first refusal is returned.
   */
  public RegistryReply tryEach(
      Repository repository,
      Requester requester,
      Function<Optional<Credentials>, RegistryReply> request) {
    Attempts attempts = new Attempts(request);
    RegistryAccess access = requester.access();
    access.secrets().forEach(secret -> secrets.locate(secret, access));
    access
        .secrets()
        .forEach(secret -> attempts.require(() -> inSecret(secret, repository, requester)));
    access
        .resourceSecrets()
        .forEach(secret -> attempts.offer(() -> inSecret(secret, repository, requester)));
    if (access.isConfined()) {
      attempts.send(Optional.empty());
      return attempts.result();
    }
    attempts.require(() -> ofHost(repository, requester));
    for (String provider : access.providers()) {
      attempts.offer(() -> ofCloud(provider::equals, repository, requester));
    }
    attempts.send(Optional.empty());
    // A public image should not cost a search for a cloud identity that nobody asked for.
    if (access.providers().isEmpty() && attempts.absence == null) {
      attempts.offer(() -> ofCloud(name -> true, repository, requester));
    }
    return attempts.result();
  }

  private Optional<Credentials> inSecret(
      String reference, Repository repository, Requester requester) {
    Optional<JsonNode> secret = secrets.read(reference, requester);
    try {
      return secret
          .map(Logins::ofSecret)
          .flatMap(logins -> logins.find(repository.registry(), repository.name()));
    } catch (ImageException e) {
      throw unanswered("pull secret " + reference + ": " + e.getMessage());
    }
  }

  private Optional<Credentials> ofHost(Repository repository, Requester requester) {
    return Optional.ofNullable(hostLogins)
        .flatMap(
            source ->
                HostCalls.lookUp(
                    "finding credentials for " + repository,
                    () ->
                        source.find(
                            repository.registry(), repository.name(), requester.deadline())));
  }

  private Optional<Credentials> ofCloud(
      Predicate<String> isWanted, Repository repository, Requester requester) {
    String registry = repository.registry();
    return providers.get().stream()
        .filter(provider -> isWanted.test(provider.name()) && provider.serves(registry))
        .findFirst()
        .flatMap(
            provider ->
                HostCalls.lookUp(
                    "the login of provider " + provider.name(),
                    () ->
                        cloudLogins.get(
                            provider.name() + " " + registry,
                            requester.deadline(),
                            deadline -> provider.logIn(registry, deadline))))
        .map(LoginProvider.Login::credentials);
  }

  /** The attempts at one request. Once the registry has taken a login, the others do nothing. */
  private static final class Attempts {
    private final Function<Optional<Credentials>, RegistryReply> request;
    private final Set<Optional<Credentials>> tried = new HashSet<>();
    private final List<String> refusal = new ArrayList<>();
    private final List<String> unavailable = new ArrayList<>();
    private @Nullable RegistryReply answer;
    private @Nullable RegistryReply absence;

    Attempts(Function<Optional<Credentials>, RegistryReply> request) {
      this.request = request;
    }

    /** Tries a login whose source has to work, since the policy or the host named it. */
    void require(Supplier<Optional<Credentials>> source) {
      if (absence != null) {
        // Most of what is asked for is rightly absent, which a broken spare login must not spoil.
        offer(source);
      } else if (answer == null) {
        source.get().ifPresent(login -> send(Optional.of(login)));
      }
    }

    /** Tries a login that the image may well not need. */
    void offer(Supplier<Optional<Credentials>> source) {
      Optional<Credentials> login = Optional.empty();
      try {
        login = answer == null ? source.get() : login;
      } catch (ImageException e) {
        unavailable.add(e.getMessage());
      }
      if (login.isPresent()) {
        send(login);
      }
    }

    void send(Optional<Credentials> login) {
      if (answer == null && (login.isPresent() || absence == null) && tried.add(login)) {
        RegistryReply reply = request.apply(login);
        if (reply.kind() == RegistryReply.Kind.ABSENT) {
          absence = reply;
        } else if (!reply.isLoginRefused()) {
          answer = reply;
        } else if (refusal.isEmpty()) {
          refusal.add(reply.reason());
        }
      }
    }

    RegistryReply result() {
      RegistryReply reply = answer == null ? absence : answer;
      return reply != null
          ? reply
          : RegistryReply.loginRefused(
              Stream.concat(refusal.stream(), unavailable.stream())
                  .collect(Collectors.joining("; ")));
    }
  }
}
