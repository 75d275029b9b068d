package dev.pratique.convert.internal.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.Json;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Translates a {@code patchesJson6902}, whose {@code add} creates parents and whose {@code remove}
 * may miss.
 */
final class Operations {
  private static final String MARK = "\uE000";
  private static final int FIRST_NUMERIC_MARK = 1_000_000;

  private final Scope scope;
  private final List<TemplateSyntax.Variable> variables;
  private final Map<Cel, Place> elements;
  private final Set<Cel> written = new HashSet<>();
  private Cel parents = Cel.EMPTY_LIST;

  private Operations(
      Scope scope, List<TemplateSyntax.Variable> variables, Map<Cel, Place> elements) {
    this.scope = scope;
    this.variables = variables;
    this.elements = elements;
  }

  /**
   * Takes the elements of the loops around it, each under the expression that reads it by index.
   */
  static Merge.Edit edit(Field text, Place subject, Scope scope, Map<Cel, Place> elements) {
    QuerySyntax syntax =
        QuerySyntax.parse(text.text().replace("\\$(", "$("), scope.draft().limits());
    JsonNode marked = parse(syntax, i -> MARK + i + MARK, scope);
    // With numbers for marks, just the scalars without quotes stop being text.
    JsonNode numbered = parse(syntax, i -> Integer.toString(FIRST_NUMERIC_MARK + i), scope);
    if (!marked.isArray()) {
      throw UnconvertibleException.at(
          text, "the patch is no list of operations", "write the operations into the rule");
    }
    Operations translation = new Operations(scope, syntax.variables(), elements);
    Cel patches = Cel.EMPTY_LIST;
    for (int i = 0; i < marked.size(); i++) {
      JsonNode operation = marked.get(i);
      JsonNode twin = numbered.get(i);
      patches =
          patches.plus(
              UnconvertibleException.within(
                  text, () -> translation.operation(operation, twin, subject)));
    }
    return new Merge.Edit(Cel.TRUE, Cel.TRUE, Cel.TRUE, translation.parents, patches);
  }

  private static JsonNode parse(QuerySyntax syntax, IntFunction<String> mark, Scope scope) {
    StringBuilder text = new StringBuilder(syntax.pieces().get(0));
    for (int i = 1; i < syntax.pieces().size(); i++) {
      text.append(mark.apply(i - 1)).append(syntax.pieces().get(i));
    }
    return YamlText.parse(text.toString().replace("\\{{", "{{"), scope.draft().limits());
  }

  private Cel operation(JsonNode operation, JsonNode twin, Place subject) {
    String name = Json.text(operation, "op");
    if (!name.matches("add|remove|replace")) {
      throw new UnconvertibleException(
          "the operation `" + name + "` is not converted",
          "write it as a `JSONPatch` by hand; a `test` that fails is no error there");
    }
    List<String> steps = Splitter.on('/').splitToList(Json.text(operation, "path"));
    Cel path = Cel.of("");
    Place place = subject;
    Cel created = Cel.EMPTY_LIST;
    for (String step : steps.subList(1, steps.size())) {
      Value key = key(step, place);
      boolean isIndex = key.type().is(Type.Sort.INTEGER) || step.equals("-");
      boolean isElement =
          place.plain().form() == Cel.Form.INDEX
              && !place.plain().parts().get(1).isText()
              && !place.isNullable();
      Cel list = place.plain().index(key.cel(), false);
      boolean isKnown = elements.keySet().stream().anyMatch(each -> each.contains(list::equals));
      if (name.equals("add")
          && !isElement
          && !isKnown
          && leadsToNoElement(place)
          && written.add(path)
          && !(isIndex && !step.matches("-|0|-1"))) {
        Cel create =
            Patches.create(
                path,
                place.isNullable() ? place : place.asPresent(),
                isIndex ? Cel.EMPTY_LIST : Cel.EMPTY_MAP);
        parents = parents.plus(create.isClosed() ? create : Cel.EMPTY_LIST);
        created = created.plus(create.isClosed() ? Cel.EMPTY_LIST : create);
      }
      path =
          path.plus(Cel.of("/"))
              .plus(key.type().is(Type.Sort.INTEGER) ? Texts.of(key) : text(step).cel());
      place =
          elements.getOrDefault(
              list,
              isIndex
                  ? place.at(step.equals("-") ? Cel.of(0) : key.cel(), true)
                  : key.cel().isText()
                      ? place.field(key.cel().textValue())
                      : place.at(key.cel(), false));
    }
    boolean isWritten = !written.add(path);
    if (name.equals("remove")) {
      return Patches.remove(path, isWritten ? place.asPresent() : place);
    }
    Cel value = Templates.content(value(operation.path("value"), twin.path("value")));
    if (name.equals("replace") && !isWritten && place.isNullable()) {
      // The API server's `replace` would add a missing field, where its `remove` fails as before.
      return Patches.remove(path, place.asPresent()).plus(Patches.add(path, value));
    }
    return created.plus(Patches.operation(name, path, Map.of("value", value)));
  }

  private boolean leadsToNoElement(Place place) {
    return elements.keySet().stream().noneMatch(each -> each.contains(place.plain()::equals));
  }

  private Value key(String step, Place parent) {
    if (step.matches("-[0-9]+")) {
      throw new UnconvertibleException(
          "a negative index is not converted", "work the index out with `size()` by hand");
    }
    if (step.matches("[0-9]{1,9}") && !parent.type().is(Type.Sort.MAP)) {
      return Value.of(Json.number(Long.parseLong(step)));
    }
    return step.matches(MARK + "[0-9]+" + MARK)
        ? whole(step)
        : text(step.replace("~1", "/").replace("~0", "~"));
  }

  private Value value(JsonNode marked, JsonNode twin) {
    Set<String> unquoted = new HashSet<>();
    findUnquoted(marked, twin, unquoted);
    return Templates.of(
        marked,
        text ->
            unquoted.contains(text) && text.matches(MARK + "[0-9]+" + MARK)
                ? whole(text)
                : text(text));
  }

  private static void findUnquoted(JsonNode marked, JsonNode twin, Set<String> found) {
    if (marked.isTextual() && !twin.isTextual()) {
      found.add(marked.textValue());
    }
    Iterator<JsonNode> twins = twin.iterator();
    marked.forEach(child -> findUnquoted(child, twins.hasNext() ? twins.next() : child, found));
  }

  private Value whole(String mark) {
    return Templates.variable(variables.get(Integer.parseInt(mark.replace(MARK, ""))), scope);
  }

  private Value text(String marked) {
    List<String> parts = Splitter.on(MARK).splitToList(marked);
    return Templates.joined(
        IntStream.range(0, parts.size()).filter(i -> i % 2 == 0).mapToObj(parts::get).toList(),
        IntStream.range(0, parts.size())
            .filter(i -> i % 2 == 1)
            .mapToObj(i -> whole(parts.get(i)))
            .toList());
  }
}
