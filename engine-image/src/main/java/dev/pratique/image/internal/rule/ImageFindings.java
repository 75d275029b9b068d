package dev.pratique.image.internal.rule;

import dev.pratique.Policy;
import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.internal.classic.image.ImageRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.image.ImageReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the image rules found during one evaluation. {@code required} goes by this alone, and never
 * by the annotation, which anybody can write. Not thread-safe.
 */
final class ImageFindings {

  private record Finding(ImageCheck check, String image) {}

  /**
   * Who may rely on a verdict about an image: a namespaced policy vouches to no cluster-wide one.
   */
  private record Audience(boolean isNamespaced, String image) {
    static Audience of(Policy reader, String image) {
      return new Audience(reader.namespace().isPresent(), image);
    }

    static Set<Audience> reachedBy(Policy author, String image) {
      return Set.copyOf(List.of(new Audience(true, image), of(author, image)));
    }
  }

  private final Map<Finding, Outcome.Single> findings = new HashMap<>();
  private final Map<Audience, Status> statuses = new HashMap<>();
  private final VerdictAnnotations annotations = new VerdictAnnotations();
  private final Map<Audience, List<BooleanSupplier>> unexamined = new HashMap<>();
  private final Map<ImageRule, String> troubles = new HashMap<>();
  private final Map<String, Policy> pinnedBy = new HashMap<>();
  private final Map<ImageReference, Digest> digests = new HashMap<>();
  private final Map<Object, Supplier<Evidence>> verifications = new HashMap<>();

  private static final MemoKey<ImageFindings> KEY = MemoKey.unique();

  static ImageFindings of(RuleContext context) {
    return context.environment().memo(KEY, ImageFindings::new);
  }

  /** Notes that a policy added the digest to the image in a field. */
  void notePin(FoundImage found, Policy policy) {
    pinnedBy.put(found.pointer(), policy);
  }

  boolean isPinnedBy(FoundImage found, Policy policy) {
    return policy.equals(pinnedBy.get(found.pointer()));
  }

  /** Returns an image as it was before any rule pinned it. */
  ImageReference submitted(FoundImage found) {
    return pinnedBy.containsKey(found.pointer()) ? found.image().withDigest("") : found.image();
  }

  /** Returns the digest that a name was first found to have, should its tag move meanwhile. */
  Digest settle(ImageReference image, Digest found) {
    return digests.computeIfAbsent(image, key -> found);
  }

  /** Returns the verification under a key, and starts it the first time. */
  Supplier<Evidence> verification(Object key, Supplier<Supplier<Evidence>> start) {
    return verifications.computeIfAbsent(key, absent -> start.get());
  }

  /** Notes a verdict, under each name by which a later pass may meet the image. */
  void record(Policy policy, ImageCheck check, Outcome.Single outcome, List<String> names) {
    for (String name : names) {
      findings.put(new Finding(check, name), outcome);
      Audience.reachedBy(policy, name)
          .forEach(
              audience -> statuses.merge(audience, outcome.status(), ImageFindings::weightier));
    }
  }

  /** Notes that a rule could verify an image that it let through unchanged. */
  void defer(Policy policy, String image, BooleanSupplier verifies) {
    Audience.reachedBy(policy, image)
        .forEach(
            audience ->
                unexamined.computeIfAbsent(audience, key -> new ArrayList<>()).add(verifies));
  }

  Outcome.@Nullable Single finding(ImageCheck check, String image) {
    return findings.get(new Finding(check, image));
  }

  /** Returns what all rules together make of an image; null if none has looked at it. */
  @Nullable Status overall(Policy reader, String image) {
    Audience audience = Audience.of(reader, image);
    Status status = statuses.get(audience);
    if (status == null
        && unexamined.getOrDefault(audience, List.of()).stream()
            .anyMatch(BooleanSupplier::getAsBoolean)) {
      return Status.PASS;
    }
    return status;
  }

  VerdictAnnotations annotations() {
    return annotations;
  }

  /** Notes why a rule could not verify at all. */
  void noteTrouble(ImageRule rule, String message) {
    troubles.put(rule, message);
  }

  @Nullable String trouble(ImageRule rule) {
    return troubles.get(rule);
  }

  // One rule's pass verifies the image; another's failure denies, or not, by that rule's action.
  private static Status weightier(Status earlier, Status later) {
    return earlier == Status.PASS || later == Status.SKIP ? earlier : later;
  }
}
