package dev.pratique.image.internal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.VerificationSources;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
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
  /** How an inquiry uses the cache. */
  public enum Caching {
    USE,
    /** Asks afresh, and keeps what it finds in place of what was there. */
    REFRESH,
    NONE
  }

  private record InquiryKey(
      Object inquiry, Repository repository, String reference, String root, Caching caching) {}

  private final Host host;
  private final EvidenceCache cache;
  private final SharedWork<Evidence> inquiries;
  private final SharedWork<Object> readings;

  public ImageVerifier(SettingValues settings, Settings engine) {
    host = new Host(settings, engine.sources().resources());
    cache = new EvidenceCache(settings.cacheBytes(), settings.cacheTime());
    inquiries = new SharedWork<>(engine.executor());
    readings = new SharedWork<>(engine.executor());
  }

  /**
   * Starts an inquiry about an image, and returns the way to wait for it. Whatever goes wrong is in
   * the evidence, but for the {@link AbortException} of an engine without a registry.
   */
  public Supplier<Evidence> start(
      VerificationPlan inquiry, ImageReference image, Caching caching, Requester occasion) {
    Supplier<Evidence> pending;
    try {
      String root = host.trustedRootJson();
      if (caching == Caching.USE && !image.digest().isEmpty()) {
        Evidence known =
            cache.get(key(inquiry, image, Digest.parse(image.digest()), root), occasion.now());
        if (known != null) {
          return () -> known;
        }
      }
      String reference = image.digest().isEmpty() ? image.tag() : image.digest();
      pending =
          inquiries.start(
              new InquiryKey(inquiry.key(), Repository.of(image), reference, root, caching),
              occasion.deadline(),
              () -> gather(inquiry, image, caching, root, occasion));
    } catch (ImageException e) {
      return () -> unresolved(inquiry, e, false);
    }
    return () -> {
      try {
        return pending.get();
      } catch (ImageException e) {
        return unresolved(inquiry, e, false);
      }
    };
  }

  /**
   * Runs any other work that needs the registry or the host's keys, and waits for it.
   *
   * @param key equal for work that gives the same result with the same credentials
   */
  public <T> T read(
      Object key,
      JsonNode credentials,
      Requester occasion,
      Class<T> type,
      Function<VerificationSources, T> work) {
    VerificationTask inspection =
        new VerificationTask(host, credentials, host.trustedRootJson(), occasion);
    return type.cast(
        readings
            .start(
                List.of(key, credentials, type), occasion.deadline(), () -> work.apply(inspection))
            .get());
  }

  private Evidence gather(
      VerificationPlan inquiry,
      ImageReference image,
      Caching caching,
      String root,
      Requester occasion) {
    VerificationTask inspection = new VerificationTask(host, inquiry.credentials(), root, occasion);
    Digest digest;
    try {
      digest = inspection.registry().resolve(image);
    } catch (ImageException e) {
      return unresolved(inquiry, e, inspection.registry().lacksTag(image));
    }
    EvidenceCache.Key key = key(inquiry, image, digest, root);
    Evidence known = caching == Caching.USE ? cache.get(key, occasion.now()) : null;
    if (known != null) {
      return known;
    }
    Map<String, Verification> answers = new HashMap<>();
    boolean verified =
        ask(inquiry, answers, question -> inspection.ask(question, key.repository(), digest));
    Evidence evidence = new Evidence(digest, null, Map.copyOf(answers), false);
    if (caching != Caching.NONE && verified) {
      cache.put(key, evidence, occasion.now());
    } else if (caching == Caching.REFRESH
        && answers.values().stream().noneMatch(answer -> answer.status() == Status.ERROR)) {
      cache.remove(key);
    }
    return evidence;
  }

  private static Evidence unresolved(
      VerificationPlan inquiry, ImageException why, boolean lacksTag) {
    Map<String, Verification> answers = new HashMap<>();
    ask(
        inquiry,
        answers,
        question -> {
          if (!lacksTag || !question.type().equals(Attestors.COSIGN)) {
            return Evidence.verdict(why);
          }
          return question.attestationType().isEmpty()
              ? Evidence.verdict(why.prefixed("image tag not found: "))
              : Verification.rejected("not found");
        });
    return new Evidence(null, why, Map.copyOf(answers), false);
  }

  private static boolean ask(
      VerificationPlan inquiry,
      Map<String, Verification> answers,
      Function<AttestorCheck, Verification> oracle) {
    return inquiry
        .asker()
        .test(question -> answers.computeIfAbsent(question.id(), id -> oracle.apply(question)));
  }

  private static EvidenceCache.Key key(
      VerificationPlan inquiry, ImageReference image, Digest digest, String root) {
    return new EvidenceCache.Key(inquiry.key(), Repository.of(image), digest, root);
  }
}
