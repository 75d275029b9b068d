package dev.pratique.convert.internal.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.Queries;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Translates what a mutate rule does into entries of {@code mutations}. */
public final class Mutations {
  /** One entry; a JSON Patch unless it is an ApplyConfiguration. */
  public record Mutation(Cel expression, boolean isConfiguration) {}

  private final Place subject;
  private final Cel pointer;
  private final MergeSchema schema;

  /** Takes what is patched, and its JSON Pointer. */
  public Mutations(Place subject, Cel pointer, MergeSchema schema) {
    this.subject = subject;
    this.pointer = pointer;
    this.schema = schema;
  }

  /** Takes a condition that could not become one of the policy's {@code matchConditions}. */
  public List<Mutation> translate(PatchSpec patch, Scope scope, Cel condition) {
    if (patch instanceof PatchSpec.Merge merge
        && pointer.equals(Cel.of(""))
        && schema.isKnown()
        && condition.equals(Cel.TRUE)) {
      Optional<Cel> configuration = configuration(merge.source(), subject, schema, "Object", scope);
      if (configuration.isPresent()) {
        return List.of(new Mutation(configuration.get(), true));
      }
    }
    if (patch instanceof PatchSpec.ForEach loops && pointer.equals(Cel.of(""))) {
      // Each entry sees what the one before it left, and so does each mutation.
      return loops.entries().stream()
          .map(
              entry ->
                  new Mutation(Patches.when(condition, loop(entry, scope, Map.of()).all()), false))
          .toList();
    }
    Merge.Edit edit = edit(patch, scope, Map.of());
    return List.of(
        new Mutation(Patches.when(condition.andThen(edit.applies()), edit.all()), false));
  }

  /** Returns a patch that only sets fields as an ApplyConfiguration, which reads best. */
  private static Optional<Cel> configuration(
      Field patch, Place place, MergeSchema schema, String type, Scope scope) {
    if (patch.json().isValueNode()) {
      Value value = Templates.of(patch, scope.at(place));
      return value.isSet().equals(Cel.TRUE)
              && value.type().sort() == place.type().sort()
              && !value.type().is(Type.Sort.LIST, Type.Sort.MAP)
          ? Optional.of(value.cel())
          : Optional.empty();
    }
    if (!patch.json().isObject()
        || !patch.hasContent()
        || schema.isAtomic()
        || !place.type().is(Type.Sort.MAP)) {
      return Optional.empty();
    }
    Map<String, Cel> fields = new LinkedHashMap<>();
    for (Field member : patch.entries()) {
      String key = member.key();
      Optional<Cel> value =
          key.matches("[\\w./-]+")
              ? configuration(member, place.field(key), schema.field(key), type + "." + key, scope)
              : Optional.empty();
      if (value.isEmpty()) {
        return value;
      }
      fields.put(key, value.get());
    }
    return Optional.of(
        place.type().schema().isMap()
            ? Literals.map(
                fields.keySet().stream().map(Cel::of).toList(), List.copyOf(fields.values()))
            : Cel.object(type, fields));
  }

  private Merge.Edit edit(PatchSpec patch, Scope scope, Map<Cel, Place> elements) {
    if (patch instanceof PatchSpec.Merge) {
      return new Merge(scope).edit(patch.source(), subject, pointer, schema);
    } else if (patch instanceof PatchSpec.Operations) {
      return Operations.edit(patch.source(), subject, scope, elements);
    } else if (patch instanceof PatchSpec.ForEach loops) {
      return loops.entries().stream()
          .map(entry -> loop(entry, scope, elements))
          .reduce(Merge.Edit.NONE, Merge.Edit::and);
    }
    throw UnconvertibleException.at(
        patch.source(), "the rule has no patch", "give it one, or remove it");
  }

  private Merge.Edit loop(PatchSpec.ForEach.Entry entry, Scope scope, Map<Cel, Place> outer) {
    LoopSpec loop = entry.loop();
    Value found = Queries.of(loop.list(), scope, true);
    Value value =
        found.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN) || found.equals(Value.NULL)
            ? found
            : Templates.list(List.of(found));
    JsonNode known = value.constant();
    if (known != null && known.size() == 1) {
      Scope inner = scope.inside(loop, Value.of(known.get(0)), Cel.of(0));
      Merge.Edit once = edit(entry.body(), inner, outer);
      return Merge.Edit.of(
          Cel.TRUE,
          Patches.when(
              Conditions.holds(loop.preconditions(), inner).andThen(once.applies()), once.all()));
    }
    Optional<Cel> ofOwnElements =
        entry.body() instanceof PatchSpec.Merge
            ? ownElements(entry, value, scope)
            : Optional.empty();
    if (ofOwnElements.isPresent()) {
      return Merge.Edit.of(Cel.TRUE, ofOwnElements.get());
    }
    Place list =
        Place.of(
            value.cel(),
            value.type(),
            value.origin(),
            value.detail() instanceof Value.Listed listed
                ? listed.items().hint() + "s"
                : value.place().name());
    List<Cel> parents = new ArrayList<>();
    Cel patches =
        Patches.forEach(
            list,
            entry.descends()
                && !(entry.body() instanceof PatchSpec.Merge
                    && !Merge.isAnchored(entry.body().source())
                    && isKeyedByElement(entry.body().source())),
            scope.locals(),
            (index, element) -> {
              Scope inner = scope.inside(loop, element, index);
              Map<Cel, Place> elements = new HashMap<>(outer);
              elements.put(unflagged(plainList(value).index(index, false)), element.place());
              Merge.Edit edit = edit(entry.body(), inner, elements);
              parents.add(edit.parents().isClosed() ? edit.parents() : Cel.EMPTY_LIST);
              return new Patches.Step(
                  Conditions.holds(loop.preconditions(), inner).andThen(edit.applies()),
                  edit.parents().isClosed() ? edit.patches() : edit.all());
            });
    if (parents.get(0).equals(Cel.EMPTY_LIST)) {
      return Merge.Edit.of(Cel.TRUE, Patches.when(value.isSet(), patches));
    }
    // Parents are created once, and only if something is written into them.
    Cel named = scope.draft().variables().named("patches", Patches.when(value.isSet(), patches));
    return Merge.Edit.of(
        Cel.TRUE, Patches.when(named.ne(Cel.EMPTY_LIST), parents.get(0).plus(named)));
  }

  private static boolean isKeyedByElement(Field patch) {
    return !patch.entries().isEmpty()
        && patch.entries().stream()
            .allMatch(each -> each.key().contains("element.name") || isKeyedByElement(each));
  }

  private static Cel plainList(Value list) {
    return list.detail() instanceof Value.Either either ? plainList(either.first()) : list.cel();
  }

  private static Cel unflagged(Cel read) {
    return new Cel(
        read.form(),
        read.text(),
        read.parts().stream().map(Mutations::unflagged).toList(),
        false,
        read.constant());
  }

  /** Translates the usual loop, whose patch is for the element that it is at, found by its name. */
  private Optional<Cel> ownElements(PatchSpec.ForEach.Entry entry, Value looped, Scope scope) {
    Field patch = entry.body().source();
    Place place = subject;
    Cel path = pointer;
    MergeSchema inner = schema;
    while (patch.entries().size() == 1 && patch.entries().get(0).key().matches("\\w+")) {
      patch = patch.entries().get(0);
      place = place.field(patch.key());
      path = Patches.below(path, Cel.of(patch.key()));
      inner = inner.field(patch.key());
    }
    Field element = patch.elements().size() == 1 ? patch.elements().get(0) : patch.get("");
    String name = element.get("name").textOr(element.get("(name)").text());
    Cel source = unflagged(plainList(looped));
    boolean isSame = source.equals(place.plain());

    boolean isAmong =
        source.text().endsWith("ontainers")
            && !element.get("name").isPresent()
            && scope.draft().variables().inlined(source).toString().contains(patch.key());
    if (!name.replace(" ", "").equals("{{element.name}}")
        || !Merge.isKeyedByName(inner)
        || !entry.descends()
        || !(isSame || isAmong)) {
      return Optional.empty();
    }
    Field rest = element.rewritten(Json.shallowCopy(element.json()).without("(name)"));
    Cel listPath = path;
    MergeSchema listSchema = inner;
    BiFunction<Cel, Value, Merge.Edit> edits =
        (index, each) -> {
          Scope own = scope.inside(entry.loop(), each, isSame ? index : null);
          Merge.Edit edit =
              new Merge(own)
                  .ofElement(rest, each.place(), Patches.atIndex(listPath, index), listSchema);
          return new Merge.Edit(
              Conditions.holds(entry.loop().preconditions(), own).andThen(edit.applies()),
              Cel.TRUE,
              edit.changes(),
              edit.parents(),
              edit.patches());
        };
    Cel patches =
        Patches.forEach(
            place,
            false,
            scope.locals(),
            edits.andThen(edit -> new Patches.Step(edit.met(), edit.all())));
    // In a loop, init containers keep their order.
    Cel moves =
        patch.key().equals("initContainers")
            ? Cel.EMPTY_LIST
            : Patches.toFront(
                place, path, scope.locals(), edits.andThen(edit -> edit.met().and(edit.changes())));
    return Optional.of(
        Patches.when(
            isSame && !(looped.detail() instanceof Value.Either) ? looped.isSet() : place.isSet(),
            patches.plus(moves)));
  }
}
