package dev.pratique.internal.classic.match;

import dev.pratique.Operation;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code match} and {@code exclude} of a rule, an exception or a cleanup policy. */
public final class ResourceMatcher implements Matcher {
  /** The filters of one block. The bare form is a single filter. */
  private record Block(List<FilterMatcher> filters, boolean needsAll) {
    static final Block NONE = new Block(List.of(), false);

    static Block compile(MatchBlock block) {
      return block.source().hasContent()
          ? new Block(
              block.filters().stream().map(FilterMatcher::new).toList(),
              block.form() != MatchBlock.Form.ANY)
          : NONE;
    }

    boolean holds(Subject subject, boolean excluding) {
      for (int i = 0; i < filters.size(); i++) {
        FilterMatcher filter = filters.get(i);
        if ((excluding ? filter.excludes(subject) : filter.selects(subject)) != needsAll) {
          return !needsAll;
        }
      }
      return needsAll;
    }
  }

  private final Block match;
  private final Block exclude;

  private ResourceMatcher(Block match, Block exclude) {
    this.match = match;
    this.exclude = exclude;
  }

  public static ResourceMatcher compile(MatchBlock match, MatchBlock exclude) {
    return new ResourceMatcher(Block.compile(match), Block.compile(exclude));
  }

  public static ResourceMatcher compile(MatchBlock match) {
    return new ResourceMatcher(Block.compile(match), Block.NONE);
  }

  @Override
  public boolean matches(Subject subject) {
    return match.holds(subject, false) && !exclude.holds(subject, true);
  }

  /** Does what {@link #matches} does, but a clause about users fails if the user is unknown. */
  public boolean matchesStrictly(Subject subject) {
    return match.holds(subject, true) && !exclude.holds(subject, true);
  }

  @Override
  public List<KindTrigger> triggers() {
    if (match.needsAll) {
      // A request has to fit every filter, so any one that names kinds bounds the rule.
      Set<Operation> operations =
          match.filters.stream()
              .map(FilterMatcher::statedOperations)
              .filter(stated -> !stated.isEmpty())
              .findFirst()
              .orElse(Set.of());
      return triggers(
          match.filters.stream()
              .map(FilterMatcher::kindSelectors)
              .filter(kinds -> !kinds.isEmpty())
              .findFirst()
              .orElse(List.of()),
          operations);
    }
    Stream<KindTrigger> all =
        match.filters.stream()
            .filter(filter -> !filter.isEmpty())
            .flatMap(
                filter -> triggers(filter.kindSelectors(), filter.statedOperations()).stream());
    // The first hashCode of a record costs a cold JVM tens of milliseconds.
    return (match.filters.size() > 1 ? all.distinct() : all).toList();
  }

  private List<KindTrigger> triggers(List<KindSelector> kinds, Set<Operation> stated) {
    Set<Operation> operations = Set.copyOf(stated);
    return kinds.isEmpty()
        ? List.of(new KindTrigger("*", "*", "*", "*", "*", operations, Set.of()))
        : kinds.stream().map(kind -> kind.trigger(operations, excludedOperations(kind))).toList();
  }

  private Set<Operation> excludedOperations(KindSelector kind) {
    if (exclude.filters.isEmpty() || (exclude.needsAll && exclude.filters.size() > 1)) {
      return Set.of();
    }
    return exclude.filters.stream()
        .filter(filter -> filter.coversWhole(kind))
        .flatMap(filter -> filter.statedOperations().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public Optional<Set<String>> namespaces() {
    List<Set<String>> fixed =
        match.filters.stream().flatMap(filter -> filter.fixedNamespaces().stream()).toList();
    boolean bounded = !fixed.isEmpty() && (match.needsAll || fixed.size() == match.filters.size());
    return bounded
        ? Optional.of(fixed.stream().flatMap(Set::stream).collect(Collectors.toSet()))
        : Optional.empty();
  }

  @Override
  public @Nullable Remainder remainderFor(Subject sample) {
    boolean isDecidedByKind =
        exclude.filters.isEmpty()
            && (!match.needsAll || match.filters.size() == 1)
            && match.filters.stream().allMatch(FilterMatcher::asksOnlyForKindNames);
    return isDecidedByKind ? Remainder.NOTHING : null;
  }

  @Override
  public boolean dependsOnUser() {
    return Stream.concat(match.filters.stream(), exclude.filters.stream())
        .anyMatch(FilterMatcher::dependsOnUser);
  }
}
