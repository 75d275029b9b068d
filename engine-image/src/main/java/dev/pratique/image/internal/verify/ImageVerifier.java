package dev.pratique.image.internal.verify;

import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.VerificationSources;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.ClusterSecrets;
import dev.pratique.image.internal.host.PublicKeys;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.RegistryLogins;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.host.TrustedRoots;
import dev.pratique.image.internal.registry.MemoryBudget;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.image.ImageReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** One engine's way to images. It holds the cache and the work in progress. Thread-safe. */
public final class ImageVerifier {
  /** How a verification uses the cache. */
  public enum Caching {
    USE,
    /** Asks afresh, and keeps what it finds in place of what was there. */
    REFRESH,
    NONE
  }

  private record WorkKey(
      Object plan,
      RegistryAccess access,
      Repository repository,
      String reference,
      Caching caching) {}

  private final VerificationTask.Services services;
  private final EvidenceCache cache;
  private final SharedWork<Evidence> verifications;
  private final SharedWork<Object> readings;

  public ImageVerifier(SettingValues settings, Settings engine) {
    ClusterSecrets secrets =
        new ClusterSecrets(engine.sources().resources(), settings.secretsNamespace());
    services =
        new VerificationTask.Services(
            settings,
            new RegistryLogins(settings, secrets),
            new PublicKeys(settings, secrets),
            new TrustedRoots(settings),
            new MemoryBudget(Runtime.getRuntime().maxMemory()));
    cache = new EvidenceCache(settings.cacheBytes(), settings.cacheTime());
    verifications = new SharedWork<>(engine.executor());
    readings = new SharedWork<>(engine.executor());
  }

  /**
   * Starts to verify an image, and returns the way to wait for that. Whatever goes wrong is in the
   * evidence, but for the {@link AbortException} of an engine without a registry.
   */
  public Supplier<Evidence> start(
      VerificationPlan plan, ImageReference image, Caching caching, Requester requester) {
    Supplier<Evidence> pending;
    try {
      if (caching == Caching.USE && !image.digest().isEmpty()) {
        Evidence known =
            cache.get(key(plan, image, Digest.parse(image.digest()), requester), requester);
        if (known != null) {
          return () -> known;
        }
      }
      String reference = image.digest().isEmpty() ? image.tag() : image.digest();
      pending =
          verifications.start(
              new WorkKey(plan.key(), requester.access(), Repository.of(image), reference, caching),
              requester.deadline(),
              () -> inTask(requester, task -> gather(plan, image, caching, requester, task)));
    } catch (ImageException e) {
      return () -> unresolved(plan, e, false);
    }
    return () -> {
      try {
        return pending.get();
      } catch (ImageException e) {
        return unresolved(plan, e, false);
      }
    };
  }

  /**
   * Runs any other work that needs the registry or the host's keys, and waits for it.
   *
   * @param key equal for work that gives the same result with the same access
   */
  public <T> T read(
      Object key, Requester requester, Class<T> type, Function<VerificationSources, T> work) {
    return type.cast(
        readings
            .start(
                List.of(key, requester.access(), type),
                requester.deadline(),
                () -> inTask(requester, work::apply))
            .get());
  }

  private <T> T inTask(Requester requester, Function<VerificationTask, T> work) {
    try (VerificationTask task = new VerificationTask(services, requester)) {
      return work.apply(task);
    }
  }

  private Evidence gather(
      VerificationPlan plan,
      ImageReference image,
      Caching caching,
      Requester requester,
      VerificationTask task) {
    Digest digest;
    try {
      digest = task.registry().resolve(image);
    } catch (ImageException e) {
      return unresolved(plan, e, task.registry().lacksTag(image));
    }
    EvidenceCache.Key key = key(plan, image, digest, requester);
    Evidence known = caching == Caching.USE ? cache.get(key, requester) : null;
    if (known != null) {
      return known;
    }
    Map<String, Verification> answers = new HashMap<>();
    boolean verified = ask(plan, answers, check -> task.ask(check, key.repository(), digest));
    Evidence evidence = new Evidence(digest, null, Map.copyOf(answers), task.findings(), false);
    if (caching != Caching.NONE && verified) {
      cache.put(key, evidence, requester.now(), task.expiry(), task.premises());
    } else if (caching == Caching.REFRESH
        && answers.values().stream().noneMatch(answer -> answer.status() == Status.ERROR)) {
      cache.remove(key);
    }
    return evidence;
  }

  private static Evidence unresolved(VerificationPlan plan, ImageException why, boolean lacksTag) {
    Map<String, Verification> answers = new HashMap<>();
    ask(
        plan,
        answers,
        check -> {
          if (!lacksTag || !check.type().equals(Attestors.COSIGN)) {
            return Evidence.verdict(why);
          }
          return check.attestationType().isEmpty()
              ? Evidence.verdict(why.prefixed("image tag not found: "))
              : Verification.rejected("not found");
        });
    return new Evidence(null, why, Map.copyOf(answers), List.of(), false);
  }

  private static boolean ask(
      VerificationPlan plan,
      Map<String, Verification> answers,
      Function<AttestorCheck, Verification> verifier) {
    return plan.asker()
        .test(check -> answers.computeIfAbsent(check.id(), id -> verifier.apply(check)));
  }

  private static EvidenceCache.Key key(
      VerificationPlan plan, ImageReference image, Digest digest, Requester requester) {
    return new EvidenceCache.Key(plan.key(), requester.access(), Repository.of(image), digest);
  }
}
