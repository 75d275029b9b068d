package dev.pratique.internal.evaluation;

import dev.pratique.Operation;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rules that a request could match, by operation, kind and namespace, and keeps their
 * order. A rule's matcher has the last word. Thread-safe.
 */
public final class RuleIndex {
  private static final String ANY = "*";
  // CEL policies name resources in the plural; the slash keeps those keys apart from kinds.
  private static final String RESOURCE = "/";

  private final List<IndexedRule> all = new ArrayList<>();
  private final Map<Operation, Map<String, Bucket>> byOperation = new EnumMap<>(Operation.class);
  private final Map<String, String> resourceKeys = new HashMap<>();
  private final Plans plans = new Plans();
  private boolean hasRulesByNamespace;

  /** The slots of one operation and kind. */
  private static final class Bucket {
    final List<IndexedRule> inAnyNamespace = new ArrayList<>();
    final Map<String, List<IndexedRule>> byNamespace = new HashMap<>();
  }

  /** Indexes policies in the order given. */
  public RuleIndex(List<CompiledPolicy> policies, List<Attachment> attachments) {
    AttachmentIndex attached = new AttachmentIndex(attachments);
    for (Stage stage : Stage.values()) {
      for (CompiledPolicy policy : policies) {
        for (CompiledRule rule : policy.compiledRules()) {
          if (rule.type() == stage.type()) {
            add(new IndexedRule(all.size(), stage, rule, attached.of(rule), null, null));
          }
        }
      }
    }
  }

  private void add(IndexedRule slot) {
    all.add(slot);
    Matcher matcher = slot.rule().matcher();
    Optional<Set<String>> namespaces =
        slot.rule().policy().namespace().map(Set::of).or(matcher::namespaces);
    hasRulesByNamespace |= namespaces.isPresent();
    for (KindTrigger trigger :
        slot.rule().policy().appliesToPayloads()
            ? List.of(KindTrigger.EVERYTHING)
            : matcher.triggers()) {
      for (Operation operation :
          trigger.operations().isEmpty() ? EnumSet.allOf(Operation.class) : trigger.operations()) {
        Bucket bucket =
            byOperation
                .computeIfAbsent(operation, unused -> new HashMap<>())
                .computeIfAbsent(key(trigger), unused -> new Bucket());
        if (namespaces.isEmpty()) {
          append(bucket.inAnyNamespace, slot);
        }
        for (String namespace : namespaces.orElse(Set.of())) {
          append(bucket.byNamespace.computeIfAbsent(namespace, unused -> new ArrayList<>()), slot);
        }
      }
    }
  }

  private String key(KindTrigger trigger) {
    if (!Wildcard.isPattern(trigger.kind())) {
      return trigger.kind();
    }
    return Wildcard.isPattern(trigger.resource())
        ? ANY
        : resourceKeys.computeIfAbsent(trigger.resource(), plural -> RESOURCE + plural);
  }

  private static void append(List<IndexedRule> slots, IndexedRule slot) {
    if (slots.isEmpty() || slots.get(slots.size() - 1).order() != slot.order()) {
      slots.add(slot);
    }
  }

  List<IndexedRule> all() {
    return all;
  }

  List<IndexedRule> candidates(Subject subject) {
    if (subject.isKindUnknown()) {
      return all;
    }
    List<String> plurals = resourceKeys.isEmpty() ? List.of() : subject.plurals();
    boolean isPlanned = subject.subresource().isEmpty() && !subject.request().isPayload();
    List<IndexedRule> found = isPlanned ? plans.find(subject, plurals) : null;
    if (found == null) {
      found = List.of();
      for (Bucket bucket : buckets(subject, plurals)) {
        found = merge(found, bucket.inAnyNamespace);
      }
      found = isPlanned ? plans.make(subject, plurals, found) : found;
    }
    if (hasRulesByNamespace) {
      String namespace = subject.isNamespace() ? subject.name() : subject.namespace();
      for (Bucket bucket : buckets(subject, plurals)) {
        found = merge(found, bucket.byNamespace.getOrDefault(namespace, List.of()));
      }
    }
    return found;
  }

  private List<Bucket> buckets(Subject subject, List<String> plurals) {
    Map<String, Bucket> byKey = byOperation.getOrDefault(subject.operation(), Map.of());
    List<Bucket> found = new ArrayList<>(2 + plurals.size());
    addIfPresent(found, byKey.get(subject.kind()));
    addIfPresent(found, byKey.get(ANY));
    for (String plural : plurals) {
      String key = resourceKeys.get(plural);
      addIfPresent(found, key == null ? null : byKey.get(key));
    }
    return found;
  }

  private static void addIfPresent(List<Bucket> buckets, @Nullable Bucket bucket) {
    if (bucket != null) {
      buckets.add(bucket);
    }
  }

  private static List<IndexedRule> merge(List<IndexedRule> left, List<IndexedRule> right) {
    if (left.isEmpty() || right.isEmpty()) {
      return left.isEmpty() ? right : left;
    }
    List<IndexedRule> merged = new ArrayList<>(left.size() + right.size());
    int l = 0;
    int r = 0;
    while (l < left.size() || r < right.size()) {
      boolean takeLeft =
          r == right.size() || (l < left.size() && left.get(l).order() <= right.get(r).order());
      append(merged, takeLeft ? left.get(l++) : right.get(r++));
    }
    return merged;
  }
}
