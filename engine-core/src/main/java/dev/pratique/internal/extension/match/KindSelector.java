package dev.pratique.internal.extension.match;

import dev.pratique.Operation;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A kind as a policy names it: {@code [[group/]version/]Kind[/subresource]}, with wildcards in each
 * part.
 */
public record KindSelector(Wildcard group, Wildcard version, Wildcard kind, Wildcard subresource) {
  private static final Set<String> POD_SPEC_SUBRESOURCES = Set.of("ephemeralcontainers", "resize");

  /** Returns nothing if the text has more than four parts. */
  public static Optional<KindSelector> parse(String text) {
    // `Pod.status` is an older spelling of `Pod/status`; dots before the last slash belong to the
    // group.
    int last = text.lastIndexOf('/') + 1;
    String[] parts =
        (text.substring(0, last) + text.substring(last).replace('.', '/')).split("/", -1);
    return Optional.ofNullable(
        switch (parts.length) {
          case 1 -> of("*", "*", parts[0], "");
          case 2 ->
              startsWithVersion(parts[0], parts[1])
                  ? of("*", parts[0], parts[1], "")
                  : of("*", "*", parts[0], parts[1]);
          case 3 ->
              isVersion(parts[0])
                  ? of("*", parts[0], parts[1], parts[2])
                  : of(parts[0], parts[1], parts[2], "");
          case 4 -> of(parts[0], parts[1], parts[2], parts[3]);
          default -> null;
        });
  }

  private static KindSelector of(String group, String version, String kind, String subresource) {
    return new KindSelector(
        Wildcard.of(group), Wildcard.of(version), Wildcard.of(kind), Wildcard.of(subresource));
  }

  // After a star, only a capital tells a kind from a subresource.
  private static boolean startsWithVersion(String first, String second) {
    return first.equals("*") ? !second.equals(second.toLowerCase(Locale.ROOT)) : isVersion(first);
  }

  private static boolean isVersion(String part) {
    return part.equals("*")
        || (part.length() > 1 && part.charAt(0) == 'v' && Character.isDigit(part.charAt(1)));
  }

  /** Returns whether this is one kind in any group and version, with no subresource. */
  public boolean isPlainName() {
    return kind.isLiteral()
        && group.toString().equals("*")
        && version.toString().equals("*")
        && subresource.toString().isEmpty();
  }

  /**
   * Compares as {@code match} does: a rule for Pods also sees the subresources that change the
   * containers of a running one.
   */
  public boolean matches(Subject subject) {
    if (subject.isKindUnknown()) {
      return subresource.matches(subject.subresource())
          && group.matches(subject.group())
          && version.matches(subject.version())
          && fitsPlural(subject);
    }
    return matchesParent(subject)
        && (subresource.matches(subject.subresource())
            || (POD_SPEC_SUBRESOURCES.contains(subject.subresource())
                && subject.kind().equals("Pod")
                && subresource.matches("")));
  }

  /** Throws rather than let a request pass a rule that may be meant for it. */
  private boolean fitsPlural(Subject subject) {
    KindCatalog catalog = subject.environment().settings().kinds();
    String name = kind.toString();
    if (name.equals("*")
        || catalog.possiblePlurals(subject.group(), name).contains(subject.plural())) {
      return true;
    }
    if (!catalog.named(name).isEmpty()) {
      return false;
    }
    throw new AbortException(
        "the rule needs the kind of "
            + subject.plural()
            + "."
            + subject.group()
            + ", which the engine's `discovery` does not know");
  }

  private boolean matchesParent(Subject subject) {
    return kind.matches(subject.kind())
        && group.matches(subject.group())
        && version.matches(subject.version());
  }

  public KindTrigger trigger(Set<Operation> operations, Set<Operation> excluded) {
    return new KindTrigger(
        group.toString(),
        version.toString(),
        kind.toString(),
        "*",
        subresource.toString(),
        operations,
        excluded);
  }
}
