package dev.pratique.internal.evaluation;

import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the attachments of a rule without asking every one of them. Immutable. */
final class AttachmentIndex {
  private final List<Attachment> all;
  private final List<Integer> ofAnyPolicy = new ArrayList<>();
  private final Map<String, List<Integer>> byPolicyName = new HashMap<>();

  AttachmentIndex(List<Attachment> attachments) {
    this.all = attachments;
    for (int i = 0; i < all.size(); i++) {
      Optional<Set<String>> names = all.get(i).policyNames();
      if (names.isEmpty()) {
        ofAnyPolicy.add(i);
      }
      for (String name : names.orElse(Set.of())) {
        byPolicyName.computeIfAbsent(name, unused -> new ArrayList<>()).add(i);
      }
    }
  }

  /** Returns them in the order in which they were given. */
  List<Attachment> of(CompiledRule rule) {
    if (all.isEmpty()) {
      return List.of();
    }
    Set<Integer> candidates = new TreeSet<>(ofAnyPolicy);
    candidates.addAll(byPolicyName.getOrDefault(rule.policy().name(), List.of()));
    candidates.addAll(byPolicyName.getOrDefault(rule.policy().qualifiedName(), List.of()));
    return candidates.stream().map(all::get).filter(each -> each.attachesTo(rule)).toList();
  }
}
