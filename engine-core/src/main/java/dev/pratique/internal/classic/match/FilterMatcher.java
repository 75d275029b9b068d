package dev.pratique.internal.classic.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One entry of {@code any} or {@code all}, or the bare form: all its clauses have to hold. */
final class FilterMatcher {
  private final List<KindSelector> kinds = new ArrayList<>();
  private final Set<Operation> operations = EnumSet.noneOf(Operation.class);
  private final List<Wildcard> namespaces;
  private final Clause[] clauses;
  private final int resourceClauses;

  FilterMatcher(MatchFilter filter) {
    this.namespaces = Wildcard.all(filter.namespaces().values());
    List<Clause> all = new ArrayList<>();
    // Cheap clauses come first, so that no source is asked about a request that they rule out.
    addIfStated(all, filter.kinds().source(), this::kinds);
    addIfStated(all, filter.operations().source(), this::operations);
    addIfStated(
        all,
        filter.namespaces().source(),
        field -> text(field, namespaces, FilterMatcher::namespaceOf));
    addIfStated(
        all,
        filter.name(),
        field -> text(field, List.of(Wildcard.of(field.text())), FilterMatcher::nameOf));
    addIfStated(
        all,
        filter.names().source(),
        field -> text(field, Wildcard.all(field.texts()), FilterMatcher::nameOf));
    addIfStated(all, filter.annotations(), FilterMatcher::annotations);
    filter.selector().ifPresent(selector -> all.add(selector(selector.source())));
    filter.namespaceSelector().ifPresent(selector -> all.add(namespaceSelector(selector.source())));
    this.resourceClauses = all.size();
    all.addAll(UserClauses.compile(filter));
    this.clauses = all.toArray(Clause[]::new);
  }

  /** As part of {@code match}: with no user, the clauses about users are left out. */
  boolean selects(Subject subject) {
    return holds(
        subject,
        dependsOnUser() && subject.request().user().isEmpty() ? resourceClauses : clauses.length);
  }

  boolean excludes(Subject subject) {
    return holds(subject, clauses.length);
  }

  private boolean holds(Subject subject, int count) {
    boolean tracing = subject.environment().trace().isOn();
    for (int i = 0; i < count; i++) {
      if (!clauses[i].test().test(subject)) {
        if (tracing) {
          clauses[i].explain(subject, false);
        }
        return false;
      }
    }
    for (int i = 0; tracing && i < count; i++) {
      clauses[i].explain(subject, true);
    }
    // A filter that says nothing neither matches nor excludes.
    return count > 0;
  }

  boolean dependsOnUser() {
    return clauses.length > resourceClauses;
  }

  boolean isEmpty() {
    return clauses.length == 0;
  }

  List<KindSelector> kindSelectors() {
    return kinds;
  }

  Set<Operation> statedOperations() {
    return operations;
  }

  /** Returns whether this filter holds for every request of a kind, given one of its operations. */
  boolean coversWhole(KindSelector kind) {
    return !operations.isEmpty()
        && clauses.length == (kinds.isEmpty() ? 1 : 2)
        && (kinds.isEmpty()
            || kinds.stream().anyMatch(own -> own.toString().equals(kind.toString())));
  }

  /** Returns whether this filter has plain names of kinds, maybe operations, and nothing else. */
  boolean asksOnlyForKindNames() {
    return !kinds.isEmpty()
        && clauses.length == (operations.isEmpty() ? 1 : 2)
        && kinds.stream().allMatch(KindSelector::isPlainName);
  }

  Optional<Set<String>> fixedNamespaces() {
    return namespaces.isEmpty() || !namespaces.stream().allMatch(Wildcard::isLiteral)
        ? Optional.empty()
        : Optional.of(namespaces.stream().map(Wildcard::toString).collect(Collectors.toSet()));
  }

  private static void addIfStated(
      List<Clause> clauses, Field field, Function<Field, Clause> compiler) {
    if (field.hasContent()) {
      clauses.add(compiler.apply(field));
    }
  }

  private Clause kinds(Field field) {
    for (Field kind : field.elements()) {
      KindSelector.parse(kind.text())
          .ifPresentOrElse(
              kinds::add,
              () ->
                  kind.error(
                      Code.INVALID_VALUE,
                      "`" + kind.text() + "` is not a kind",
                      "write `[[group/]version/]Kind[/subresource]`"));
    }
    return new Clause(
        field,
        this::hasKind,
        subject ->
            TextNode.valueOf(
                (subject.group().isEmpty() ? "" : subject.group() + "/")
                    + subject.version()
                    + "/"
                    + subject.kind()
                    + (subject.subresource().isEmpty() ? "" : "/" + subject.subresource())));
  }

  private boolean hasKind(Subject subject) {
    for (int i = 0; i < kinds.size(); i++) {
      if (kinds.get(i).matches(subject)) {
        return true;
      }
    }
    return false;
  }

  private Clause operations(Field field) {
    List<String> names = field.texts();
    Arrays.stream(Operation.values())
        .filter(operation -> names.contains(operation.name()))
        .forEach(operations::add);
    return new Clause(
        field,
        subject -> operations.contains(subject.operation()),
        subject -> TextNode.valueOf(subject.operation().name()));
  }

  private static Clause text(
      Field field, List<Wildcard> patterns, Function<Subject, String> actual) {
    return new Clause(
        field,
        subject -> Wildcard.anyMatches(patterns, actual.apply(subject)),
        actual.andThen(TextNode::valueOf));
  }

  private static String namespaceOf(Subject subject) {
    return subject.isNamespace() ? subject.name() : subject.namespace();
  }

  private static String nameOf(Subject subject) {
    String name = subject.name();
    return name.isEmpty() ? Json.text(subject.resource().path("metadata"), "generateName") : name;
  }

  private static Clause annotations(Field field) {
    LabelSelector selector = LabelSelector.of(Json.object().set("matchLabels", field.json()));
    Function<Subject, JsonNode> annotations =
        subject -> subject.resource().path("metadata").path("annotations");
    // Only the keys are traced: `kubectl apply` keeps a whole Secret in one of its annotations.
    return new Clause(
        field,
        subject -> selector.matches(annotations.apply(subject)),
        subject -> Json.array(annotations.apply(subject)::fieldNames));
  }

  private static Clause selector(Field field) {
    LabelSelector selector = LabelSelector.compile(field);
    return new Clause(field, subject -> selector.matches(subject.labels()), Subject::labels);
  }

  private static Clause namespaceSelector(Field field) {
    LabelSelector selector = LabelSelector.compile(field);
    return new Clause(
        field,
        subject ->
            !subject.isNamespace()
                && (selector.selectsEverything() || selector.matches(subject.namespaceLabels())),
        subject -> selector.selectsEverything() ? Json.object() : subject.namespaceLabels());
  }
}
