package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.match.Matcher.Remainder;
import dev.pratique.internal.extension.request.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Does once, for each operation and kind that is met, what is the same for all such requests. A
 * plan lists the rules, says what is left of matching each, and has their shortcuts in sieves. A
 * resource that passes then costs one walk for up to 64 rules. Thread-safe.
 */
final class Plans {
  /** Counts rules, demands and characters. Senders choose the kinds, so later ones get no plan. */
  private static final int ROOM = 100_000;

  /** Not a record, since the JVM takes long to make a record's first hash code. */
  private static final class Sort {
    final Operation operation;
    final String group;
    final String version;
    final String kind;
    final List<String> plurals;

    Sort(Subject subject, List<String> plurals) {
      this.operation = subject.operation();
      this.group = subject.group();
      this.version = subject.version();
      this.kind = subject.kind();
      this.plurals = plurals;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Sort that
          && operation == that.operation
          && kind.equals(that.kind)
          && group.equals(that.group)
          && version.equals(that.version)
          && plurals.equals(that.plurals);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * kind.hashCode() + group.hashCode()) + operation.hashCode();
    }

    int textLength() {
      return group.length() + version.length() + kind.length() + plurals.toString().length();
    }
  }

  private final Map<Sort, List<IndexedRule>> bySort = new ConcurrentHashMap<>();
  private final AtomicInteger room = new AtomicInteger(ROOM);

  @Nullable List<IndexedRule> find(Subject subject, List<String> plurals) {
    return bySort.get(new Sort(subject, plurals));
  }

  /** Returns the plan for the candidates of a request, or themselves if there is no room for it. */
  List<IndexedRule> make(Subject sample, List<String> plurals, List<IndexedRule> candidates) {
    if (room.get() <= 0) {
      return candidates;
    }
    Sort sort = new Sort(sample, plurals);
    Draft plan = new Draft(sample);
    for (IndexedRule entry : candidates) {
      plan.add(entry);
    }
    if (bySort.putIfAbsent(sort, plan.rules) == null) {
      room.addAndGet(-(plan.size + sort.textLength()));
    }
    return plan.rules;
  }

  private static final class Draft {
    final List<IndexedRule> rules = new ArrayList<>();
    int size;
    private final Subject sample;
    private final Map<JsonNode, Remainder> bySelector = new HashMap<>();
    private Sieve sieve = new Sieve();
    private int demandsInSieve;
    private int sizeOfSieve;

    Draft(Subject sample) {
      this.sample = sample;
    }

    void add(IndexedRule entry) {
      CompiledRule rule = entry.rule();
      Remainder remainder =
          rule.policy().appliesToPayloads() ? null : shared(rule.matcher().remainderFor(sample));
      Shortcut shortcut =
          entry.stage() == Stage.VALIDATE && entry.attachments().isEmpty()
              ? rule.body().shortcut(sample)
              : null;
      IndexedRule.Sifted sifted = shortcut == null ? null : sift(shortcut);
      rules.add(
          new IndexedRule(
              entry.order(), entry.stage(), rule, entry.attachments(), remainder, sifted));
      size++;
    }

    private @Nullable Remainder shared(@Nullable Remainder remainder) {
      return remainder == null || remainder.namespaceSelector() == null
          ? remainder
          : bySelector.computeIfAbsent(remainder.namespaceSelector(), unused -> remainder);
    }

    private IndexedRule.@Nullable Sifted sift(Shortcut shortcut) {
      int added = shortcut.demand().size();
      if (added > Sieve.CAPACITY) {
        return null;
      }
      if (demandsInSieve == Long.SIZE || sizeOfSieve + added > Sieve.CAPACITY) {
        sieve = new Sieve();
        demandsInSieve = 0;
        sizeOfSieve = 0;
      }
      long bit = 1L << demandsInSieve++;
      sieve.add(shortcut.demand(), bit);
      sizeOfSieve += added;
      size += added;
      return new IndexedRule.Sifted(sieve, bit, shortcut.pass());
    }
  }
}
