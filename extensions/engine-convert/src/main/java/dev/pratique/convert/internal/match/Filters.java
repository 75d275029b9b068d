package dev.pratique.convert.internal.match;

import dev.pratique.Operation;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.query.RequestView;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.classic.model.SelectorSpec;
import dev.pratique.internal.classic.model.TextList;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Translates the clauses of {@code match} and {@code exclude} that are no resource rules. */
public final class Filters {
  private static final Cel REQUEST = Cel.name("request");

  private final RequestView view;
  private final Coverage coverage;
  private final Draft draft;

  /** Takes what the policy is limited to already. */
  public Filters(RequestView view, Coverage coverage) {
    this.view = view;
    this.coverage = coverage;
    this.draft = view.draft();
  }

  /** Returns what a request has to meet beyond the resource rules that a {@code match} gave. */
  public Cel selects(MatchBlock match) {
    if (match.form() != MatchBlock.Form.ANY) {
      return Logic.and(
          match.filters().stream()
              .map(filter -> requested(filter, true).and(clauses(filter, true)))
              .toList());
    }
    Set<Cel> distinct =
        match.filters().stream().map(filter -> clauses(filter, true)).collect(Collectors.toSet());
    return distinct.size() == 1
        ? distinct.iterator().next()
        : Logic.or(
            match.filters().stream()
                .map(filter -> requested(filter, true).and(clauses(filter, true)))
                .toList());
  }

  /** Returns whether a request fits an {@code exclude}, or the {@code match} of an exception. */
  public Cel covers(MatchBlock block, boolean podsStandForControllers) {
    List<Cel> tests =
        block.filters().stream()
            .map(
                filter ->
                    filter.resources().hasContent() || !filter.userClauses().isEmpty()
                        ? requested(filter, podsStandForControllers).and(clauses(filter, false))
                        : Cel.FALSE)
            .toList();
    return block.form() == MatchBlock.Form.ALL ? Logic.and(tests) : Logic.or(tests);
  }

  /** Returns whether a request fits the {@code match} of an exception for some of the targets. */
  public Cel coversAmong(MatchBlock block, Predicate<Target> chosen) {
    Cel covers = covers(block, false);
    boolean namesOthers =
        coverage.targets().keySet().stream()
            .anyMatch(
                target ->
                    !chosen.test(target)
                        && block.filters().stream()
                            .anyMatch(
                                filter ->
                                    filter.kinds().isEmpty()
                                        || filter.kinds().values().stream()
                                            .flatMap(kind -> KindSelector.parse(kind).stream())
                                            .anyMatch(
                                                kind ->
                                                    !narrowed(target, kind).equals(Cel.FALSE))));
    return namesOthers ? among(chosen).and(covers) : covers;
  }

  private Cel requested(MatchFilter filter, boolean podsStandForControllers) {
    Set<Operation> listed = Coverage.operationsOf(filter);
    Cel operation =
        listed.isEmpty() || listed.containsAll(view.operations())
            ? Cel.TRUE
            : view.operation()
                .cel()
                .in(
                    Literals.texts(
                        view.operations().stream()
                            .filter(listed::contains)
                            .map(Operation::name)
                            .toList()));
    if (filter.kinds().isEmpty()) {
      return operation;
    }
    List<KindSelector> kinds =
        filter.kinds().values().stream()
            .flatMap(kind -> KindSelector.parse(kind).stream())
            .toList();
    List<Cel> others = new ArrayList<>();
    Set<Target> wholly = new HashSet<>();
    for (Target target : coverage.targets().keySet()) {
      for (KindSelector kind : kinds) {
        Cel test =
            target.isGenerated() && podsStandForControllers
                ? Cel.of(kind.kind().toString().equals("Pod"))
                : narrowed(target, kind);
        if (test.equals(Cel.TRUE)) {
          wholly.add(target);
        } else {
          others.add(is(List.of(target)).and(test));
        }
      }
    }
    return among(wholly::contains).or(Logic.or(others)).and(operation);
  }

  /** Returns whether a request for a target also fits a kind. */
  private Cel narrowed(Target target, KindSelector kind) {
    Cel requested = REQUEST.field("kind");
    return part(target.kind(), view.kind(), kind.kind())
        .and(part(target.group(), requested.field("group"), kind.group()))
        .and(part(target.version(), requested.field("version"), kind.version()))
        .and(part(target.subresource(), subresource(), kind.subresource()));
  }

  private static Cel part(String known, Cel requested, Wildcard wanted) {
    return known.equals(wanted.toString())
        ? Cel.TRUE
        : Wildcards.matches(known.equals("*") ? requested : Cel.of(known), wanted.toString());
  }

  private static Cel subresource() {
    return REQUEST.field("subResource", true).method("orValue", Cel.of(""));
  }

  /** Returns whether the request is for one of some of the covered targets. */
  public Cel among(Predicate<Target> chosen) {
    return is(coverage.targets().keySet().stream().filter(chosen).toList());
  }

  private Cel is(List<Target> targets) {
    Set<Target> all = coverage.targets().keySet();
    if (targets.size() == all.size()) {
      return Cel.TRUE;
    }
    if (targets.stream().anyMatch(target -> target.kind().equals("*"))) {
      Cel requested = REQUEST.field("kind");
      return Logic.or(
          targets.stream()
              .map(
                  target ->
                      Wildcards.matches(view.kind(), target.kind())
                          .and(Wildcards.matches(requested.field("group"), target.group()))
                          .and(Wildcards.matches(requested.field("version"), target.version())))
              .toList());
    }
    if (all.stream().allMatch(target -> target.subresource().isEmpty())) {
      return view.kind().in(Literals.texts(targets.stream().map(Target::kind).distinct().toList()));
    }
    return Logic.or(
        targets.stream()
            .map(
                target ->
                    REQUEST
                        .field("resource")
                        .field("resource")
                        .in(Literals.texts(target.plurals()))
                        .and(Wildcards.matches(subresource(), target.subresource())))
            .toList());
  }

  private Cel clauses(MatchFilter filter, boolean selects) {
    Place metadata = view.resource().field("metadata");
    List<Cel> tests = new ArrayList<>();
    if (!filter.namespaces().isEmpty()) {
      tests.add(
          inNamespaces(
              filter.namespaces().values(),
              Logic.select(isNamespace(), name(metadata), view.namespace().cel())));
      if (!isNamespace().equals(Cel.FALSE)) {
        filter.namespaces().values().forEach(metadata.field("name").origin()::note);
      }
    }
    for (List<String> names :
        List.of(
            filter.names().values(),
            filter.name().hasContent() ? List.of(filter.name().text()) : List.<String>of())) {
      names.forEach(metadata.field("name").origin()::note);
      tests.add(names.isEmpty() ? Cel.TRUE : Wildcards.matchesAny(name(metadata), names));
    }
    tests.add(
        Selectors.hasAll(metadata.field("annotations"), filter.annotations(), draft.locals()));
    filter
        .selector()
        .ifPresent(
            selector ->
                tests.add(Selectors.selects(selector, metadata.field("labels"), draft.locals())));
    filter
        .namespaceSelector()
        .ifPresent(selector -> tests.add(isNamespace().not().and(namespaceHas(selector))));
    tests.add(sender(filter, selects));
    return Logic.and(tests);
  }

  private Cel isNamespace() {
    boolean isOpen =
        coverage.targets().keySet().stream().anyMatch(target -> target.kind().equals("*"));
    return isOpen
        ? view.kind().eq(Cel.of("Namespace"))
        : among(target -> target.kind().equals("Namespace"));
  }

  private Cel name(Place metadata) {
    if (view.operations().contains(Operation.CONNECT)
        || coverage.targets().keySet().stream()
            .anyMatch(target -> !target.subresource().isEmpty())) {
      return REQUEST.field("name");
    }
    Cel prefix = metadata.plain().field("generateName", true).method("orValue", Cel.of(""));
    return isNamespace().equals(Cel.TRUE)
        ? metadata.field("name").plain()
        : metadata.field("name").orValue(prefix);
  }

  public Cel inNamespaces(List<String> patterns, Cel namespace) {
    patterns.forEach(view.namespace().origin()::note);
    return Wildcards.matchesAny(namespace, patterns);
  }

  /** Returns whether the labels of the request's namespace fit a selector. */
  public Cel namespaceHas(SelectorSpec selector) {
    Shape shape = draft.reads().namespaceLabels();
    Cel labels = Cel.name("namespaceObject").field("metadata").field("labels", true);
    Place place = Place.ofOptional(labels, shape.type(), Origin.of(shape));
    Cel inNamespace = Selectors.selects(selector, place, draft.locals());
    // It is null for a cluster-scoped resource, and on a command line that lacks the Namespace.
    return Cel.name("namespaceObject")
        .ne(Cel.NULL)
        .choose(inNamespace, Selectors.selects(selector, place.asAbsent(), draft.locals()));
  }

  private Cel sender(MatchFilter filter, boolean selects) {
    for (TextList roles : List.of(filter.roles(), filter.clusterRoles())) {
      if (!roles.isEmpty()) {
        throw UnconvertibleException.at(
            roles.source(),
            "the CEL kinds do not know which roles a user has",
            "name the users or groups under `subjects`, or ask `authorizer` by hand");
      }
    }
    if (filter.subjects().isEmpty()) {
      return Cel.TRUE;
    }
    // Where nobody is named, as in a check of files, `match` leaves its users out.
    List<String> names = new ArrayList<>(selects ? List.of("") : List.of());
    List<String> groups = new ArrayList<>();
    for (MatchFilter.Principal subject : filter.subjects()) {
      String name = subject.name().text();
      switch (subject.kind().text()) {
        case "Group" -> groups.add(name);
        case "User" -> names.add(name);
        default -> names.add("system:serviceaccount:" + subject.namespace().text() + ":" + name);
      }
    }
    names.forEach(view.username().origin()::note);
    groups.forEach(view.groups().origin().element()::note);
    Cel inGroup =
        groups.isEmpty()
            ? Cel.FALSE
            : view.groups()
                .items(draft.locals())
                .exists(group -> Wildcards.matchesAny(group.cel(), groups));
    return Wildcards.matchesAny(view.username().cel(), names).or(inGroup);
  }
}
