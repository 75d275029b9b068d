package dev.pratique.convert.internal.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.cel.Variables;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.validate.Patterns;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Translates a {@code patchStrategicMerge} into JSON Patches. An ApplyConfiguration could not
 * remove a field, replace a list such as {@code args}, or keep the order that the merge gives.
 */
final class Merge {
  /**
   * What a part of a patch does.
   *
   * @param met its conditional anchors hold
   * @param metGlobally its global anchors hold
   * @param changes it has something to write
   * @param parents the patches that create the maps which the others write into
   */
  record Edit(Cel met, Cel metGlobally, Cel changes, Cel parents, Cel patches) {
    static final Edit NONE = of(Cel.FALSE, Cel.EMPTY_LIST);

    static Edit of(Cel changes, Cel patches) {
      return new Edit(Cel.TRUE, Cel.TRUE, changes, Cel.EMPTY_LIST, patches);
    }

    Edit and(Edit other) {
      return new Edit(
          met.and(other.met),
          metGlobally.and(other.metGlobally),
          changes.or(other.changes),
          parents.plus(other.parents),
          patches.plus(other.patches));
    }

    Cel applies() {
      return metGlobally.and(met);
    }

    Cel all() {
      return parents.plus(patches);
    }
  }

  private final Scope scope;
  private final Locals locals;

  Merge(Scope scope) {
    this.scope = scope;
    this.locals = scope.locals();
  }

  Edit edit(Field patch, Place current, Cel path, MergeSchema schema) {
    return UnconvertibleException.within(
        patch,
        () ->
            patch.json().isObject()
                ? map(patch, current, path, schema)
                : patch.json().isArray()
                    ? list(patch, current, path, schema)
                    : scalar(patch, current, path));
  }

  private Edit scalar(Field patch, Place current, Cel path) {
    Value value = Templates.of(patch, scope.at(current));
    if (value.type().is(Type.Sort.LIST, Type.Sort.MAP)
        || current.type().is(Type.Sort.LIST, Type.Sort.MAP)) {
      if (!value.equals(Value.NULL)) {
        throw new UnconvertibleException(
            "a variable's list or map is merged into the resource",
            "write an ApplyConfiguration with the variable by hand");
      }
    }
    JsonNode known = value.constant();
    current.origin().note(known == null ? TextNode.valueOf("example") : known);
    Cel content = value.cel();
    if (value.type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN)
        && !current.type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN)) {
      // A number or boolean that overwrites a text becomes a text.
      Cel overwritesText = Value.of(current).test(Texts::isText, Cel.FALSE);
      content =
          overwritesText.equals(Cel.FALSE)
              ? content
              : Logic.select(
                  overwritesText, Literals.dynamic(Texts.of(value)), Literals.dynamic(content));
    }
    return Edit.of(
        Cel.TRUE,
        Logic.select(value.isSet(), Patches.add(path, content), Patches.remove(path, current)));
  }

  private Edit map(Field patch, Place current, Cel path, MergeSchema schema) {
    Edit members = members(patch, current, path, schema);
    if (current.isSet().equals(Cel.TRUE) || current.isAbsent()) {
      return members;
    }
    Edit ofNothing = members(patch, current.asAbsent(), path, schema);
    Cel create =
        Patches.when(
            ofNothing.applies().and(ofNothing.changes),
            Patches.create(path, current, Cel.EMPTY_MAP));
    return new Edit(
        members.met,
        members.metGlobally,
        members.changes,
        create.plus(members.parents),
        members.patches);
  }

  private Edit members(Field patch, Place map, Cel path, MergeSchema schema) {
    Edit edit = Edit.NONE;
    for (Field member : patch.entries()) {
      if (member.key().equals("$patch")) {
        throw UnconvertibleException.at(
            member,
            "the directive `$patch` is not converted",
            "write it as `patchesJson6902`, which is");
      }
      Anchor anchor = Anchor.parse(member.key());
      Cel key =
          UnconvertibleException.within(
              member, () -> Templates.textOf(Templates.text(anchor.name(), scope)));
      Place field = key.isText() ? map.field(key.textValue()) : map.at(key, false);
      Cel pointer = Patches.below(path, key);
      MergeSchema inner = key.isText() ? schema.field(key.textValue()) : MergeSchema.NONE;
      edit =
          edit.and(
              switch (anchor.kind()) {
                case CONDITIONAL, GLOBAL -> condition(member, anchor, field, pointer, inner);
                case ADD_IF_ABSENT -> addIfAbsent(member, field, pointer);
                default -> edit(member, field, pointer, inner);
              });
    }
    return edit;
  }

  private Edit condition(
      Field pattern, Anchor anchor, Place field, Cel pointer, MergeSchema schema) {
    // A condition on a map that has `+()` keys means: if the map is there, add these.
    boolean adds =
        pattern.entries().stream()
            .anyMatch(each -> Anchor.parse(each.key()).kind() == Anchor.Kind.ADD_IF_ABSENT);
    Cel holds;
    if (anchor.name().equals("name") && !field.isNullable() && pattern.text().matches("\\??\\*")) {
      holds = Cel.of(!field.isAbsent());
    } else if (adds || pattern.text().equals("*")) {
      holds = field.isThere();
    } else {
      Field quoted =
          pattern.json().isContainerNode()
              ? pattern
              : pattern.rewritten(TextNode.valueOf(pattern.json().asText()));
      holds = new Patterns(scope, false).isMetBy(quoted, field);
    }
    boolean isGlobal = anchor.kind() == Anchor.Kind.GLOBAL;
    Edit tested =
        new Edit(
            isGlobal ? Cel.TRUE : holds,
            isGlobal ? holds : Cel.TRUE,
            Cel.FALSE,
            Cel.EMPTY_LIST,
            Cel.EMPTY_LIST);
    return adds ? tested.and(edit(pattern, field, pointer, schema)) : tested;
  }

  private Edit addIfAbsent(Field patch, Place field, Cel pointer) {
    Value value = Templates.of(patch.rewritten(withoutAnchors(patch)), scope);
    if (value.cel().equals(Cel.EMPTY_MAP)) {
      return Edit.NONE;
    }
    field
        .origin()
        .note(
            patch.json().isValueNode() && value.constant() != null
                ? patch.json()
                : TextNode.valueOf("example"));
    Cel isMissing = field.isThere().not();
    return Edit.of(
        isMissing, Patches.when(isMissing.and(value.isSet()), Patches.add(pointer, value.cel())));
  }

  /** Returns what a patch makes where there is nothing. Empty maps fall away. */
  private static JsonNode withoutAnchors(Field patch) {
    if (patch.json().isArray()) {
      ArrayNode list = Json.array();
      patch.elements().forEach(each -> list.add(withoutAnchors(each)));
      return list;
    }
    ObjectNode map = Json.object();
    for (Field member : patch.entries()) {
      Anchor anchor = Anchor.parse(member.key());
      if (anchor.kind() == Anchor.Kind.CONDITIONAL
          || anchor.kind() == Anchor.Kind.GLOBAL
          || member.key().equals("$patch")) {
        throw UnconvertibleException.at(
            member,
            "`" + member.key() + "` is not converted inside a value that is written whole",
            "turn it into a precondition");
      }
      JsonNode value = withoutAnchors(member);
      if (!value.isNull() && !value.equals(Json.object())) {
        map.set(anchor.name(), value);
      }
    }
    return patch.json().isObject() ? map : patch.json();
  }

  private static boolean holds(Field patch, String anchorMarks) {
    return patch.entries().stream()
            .anyMatch(
                each -> each.key().matches(anchorMarks + "\\(.+\\)") || holds(each, anchorMarks))
        || patch.elements().stream().anyMatch(each -> holds(each, anchorMarks));
  }

  static boolean isAnchored(Field patch) {
    return holds(patch, "[<+]?");
  }

  private Edit list(Field patch, Place list, Cel path, MergeSchema schema) {
    Edit edit = Edit.NONE;
    List<Field> edits = new ArrayList<>();
    for (Field element : patch.elements()) {
      if (holds(element, "<")) {
        edit =
            edit.and(
                new Edit(
                    Cel.TRUE,
                    isMetSomewhere(element, list, path),
                    Cel.FALSE,
                    Cel.EMPTY_LIST,
                    Cel.EMPTY_LIST));
      } else {
        edits.add(element);
      }
    }
    if (edits.stream().anyMatch(Merge::isAnchored)) {
      if (edits.size() > 1) {
        throw new UnconvertibleException(
            "a list has an element with anchors beside others",
            "put each element into a rule of its own");
      }
      return edit.and(fitted(edits.get(0), list, path, schema));
    }
    return edits.isEmpty() && !patch.elements().isEmpty()
        ? edit
        : edit.and(Edit.of(Cel.TRUE, stated(patch, edits, list, path, schema)));
  }

  /** An element with a global anchor only tests, and an empty list passes. */
  private Cel isMetSomewhere(Field element, Place list, Cel path) {
    Function<Place, Edit> on = each -> edit(element, each, path, MergeSchema.NONE);
    if (list.isAbsent()) {
      return Cel.FALSE;
    }
    Items items = Items.of(list, locals);
    boolean hasConditions = holds(element, "");
    Cel unrefuted =
        hasConditions
            ? items.all(each -> on.apply(each.place()).metGlobally)
            : list.plain().eq(Cel.EMPTY_LIST);
    return list.isThere()
        .and(
            list.plain()
                .eq(Cel.NULL)
                .or(unrefuted)
                .or(items.exists(each -> on.apply(each.place()).applies())));
  }

  /** Anchors reach only elements that have a name. */
  private Edit fitted(Field element, Place list, Cel path, MergeSchema schema) {
    if (list.isAbsent()) {
      return Edit.NONE;
    }
    BiFunction<Cel, Value, Edit> on =
        (index, each) -> ofElement(element, each.place(), Patches.atIndex(path, index), schema);
    Cel patches =
        Patches.forEach(list, false, locals, (index, each) -> step(on.apply(index, each)));
    Cel changes =
        Items.of(list, locals)
            .exists(
                each ->
                    step(on.apply(Cel.of(0), each))
                        .applies()
                        .and(on.apply(Cel.of(0), each).changes));
    Cel moves =
        isKeyedByName(schema)
            ? Patches.toFront(list, path, locals, (index, each) -> on.apply(index, each).met)
            : Cel.EMPTY_LIST;
    boolean alwaysChanges =
        on.apply(Cel.of(0), Items.of(list, locals).sample()).changes.equals(Cel.TRUE);
    return Edit.of(
        list.isSet().and(changes),
        Patches.when(
            list.isSet(), patches.plus(alwaysChanges ? moves : Patches.when(changes, moves))));
  }

  private static Patches.Step step(Edit edit) {
    return new Patches.Step(edit.met, edit.all());
  }

  /** Returns the edit of one element of a list, whose name stays as it is. */
  Edit ofElement(Field element, Place each, Cel path, MergeSchema schema) {
    Edit edit =
        members(
            element.rewritten(Json.shallowCopy(element.json()).without("name")),
            each,
            path,
            schema.element());
    Place name = each.field("name");
    Edit named =
        new Edit(
            name.isNullable() ? name.isSet() : Cel.TRUE,
            Cel.TRUE,
            Cel.of(element.json().has("name")),
            Cel.EMPTY_LIST,
            Cel.EMPTY_LIST);
    return named.and(edit);
  }

  static boolean isKeyedByName(MergeSchema schema) {
    return schema.isMerged() && schema.mergeKeys().equals(List.of("name"));
  }

  private Cel stated(Field patch, List<Field> elements, Place list, Cel path, MergeSchema schema) {
    ArrayNode plain = Json.array();
    elements.forEach(each -> plain.add(withoutAnchors(each)));
    Cel whole = Templates.of(patch.rewritten(plain), scope).cel();
    if (!schema.isMerged() || list.isAbsent()) {
      return Patches.add(path, whole);
    }
    if (schema.mergeKeys().isEmpty()) {
      list.origin().element().note(plain);
      return Patches.add(
          path,
          Logic.select(
              list.isSet(),
              whole.binary("+", locals.filter(list.plain(), "item", each -> each.in(whole).not())),
              whole));
    }
    if (schema.mergeKeys().size() > 1) {
      throw new UnconvertibleException(
          "the elements of `" + patch.key() + "` are merged by two keys",
          "write an ApplyConfiguration by hand, which merges them too");
    }
    return keyed(elements, list, path, schema);
  }

  /** The stated elements come first, each merged into the one with its key if there is one. */
  private Cel keyed(List<Field> elements, Place list, Cel path, MergeSchema schema) {
    String key = schema.mergeKeys().get(0);
    Variables variables = scope.draft().variables();
    Cel existing =
        variables.named(list.name(), Logic.select(list.isSet(), list.plain(), Cel.EMPTY_LIST));
    String hint = Locals.elementOf(list.name());
    UnaryOperator<Cel> keyOf =
        each ->
            list.type().element().requires(key)
                ? each.field(key)
                : each.field(key, true).method("orValue", Cel.of(""));
    List<Cel> keys = new ArrayList<>();
    Cel patches = Cel.EMPTY_LIST;
    for (Field element : elements) {
      if (!element.get(key).isPresent()
          || keys.contains(Templates.of(element.get(key), scope).cel())) {
        throw UnconvertibleException.at(
            element,
            "the element lacks its merge key `" + key + "`, or repeats one",
            "give each element a `" + key + "` of its own");
      }
      Cel wanted = Templates.of(element.get(key), scope).cel();
      list.origin().element().field(key).note(wanted.isText() ? wanted.textValue() : "example");
      Cel found =
          locals
              .filter(existing, hint, each -> keyOf.apply(each).eq(wanted))
              .index(Cel.of(0), true);
      Place current = Place.ofOptional(found, list.type().element(), list.origin().element());
      Field rest = element.rewritten(Json.shallowCopy(element.json()).without(key));
      patches =
          patches.plus(
              members(rest, current, Patches.atIndex(path, Cel.of(keys.size())), schema.element())
                  .all());
      keys.add(wanted);
    }
    Cel stated = Literals.list(keys);
    Cel leading =
        locals.with(
            key,
            name -> {
              Cel found =
                  locals
                      .filter(existing, hint, each -> keyOf.apply(each).eq(name))
                      .index(Cel.of(0), true);
              return Locals.macro(
                  stated,
                  "map",
                  name,
                  found.method("orValue", Literals.map(List.of(Cel.of(key)), List.of(name))));
            });
    return Patches.add(
            path,
            leading.plus(locals.filter(existing, hint, each -> keyOf.apply(each).in(stated).not())))
        .plus(patches);
  }
}
