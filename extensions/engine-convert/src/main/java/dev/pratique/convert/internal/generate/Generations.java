package dev.pratique.convert.internal.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.match.Selectors;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.Lookups;
import dev.pratique.convert.internal.query.Queries;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Translates what a generate rule makes into calls of {@code generator.Apply}. */
public final class Generations {
  private Generations() {}

  /** Takes a condition that could not become one of the policy's {@code matchConditions}. */
  public static Cel translate(GenerationSpec.Entry entry, Scope scope, Cel condition) {
    return condition
        .not()
        .orElse(
            entry
                .loop()
                .map(loop -> loop(loop, entry, scope))
                .orElseGet(() -> apply(entry, scope)));
  }

  private static Cel loop(LoopSpec loop, GenerationSpec.Entry entry, Scope scope) {
    Value list = Queries.of(loop.list(), scope, true);
    if (!list.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN)) {
      throw UnconvertibleException.at(
          loop.list(),
          "the loop goes through something other than a list",
          "generate the one resource without `foreach`");
    }
    Locals locals = scope.locals();
    boolean countsElements = entry.source().json().toString().contains("elementIndex");
    Cel all =
        locals.with(
            "i",
            index ->
                locals.with(
                    Locals.elementOf(list.place().name()),
                    each -> {
                      Value element =
                          Value.of(
                              Place.of(each, list.type().element(), list.origin().element(), ""));
                      Scope inner = scope.inside(loop, element, index);
                      Cel body =
                          Conditions.holds(loop.preconditions(), inner)
                              .not()
                              .orElse(apply(entry, inner));
                      return countsElements
                          ? Locals.macro(list.cel(), "all", index, each, body)
                          : Locals.macro(list.cel(), "all", each, body);
                    }));
    return list.isSet().not().orElse(all);
  }

  private static Cel apply(GenerationSpec.Entry entry, Scope scope) {
    Cel namespace = text(entry.namespace(), scope);
    Optional<String> home = scope.draft().namespace();
    home.ifPresent(
        any ->
            scope
                .draft()
                .notes()
                .add("It calls `generator.Apply` without a namespace, which Kyverno 1.17 cannot."));
    Function<Cel, Cel> apply =
        resources ->
            home.isPresent()
                ? Cel.call("generator.Apply", resources)
                : Cel.call("generator.Apply", namespace, resources);
    if (entry.content() instanceof GenerationSpec.Clone clone) {
      Cel name = text(clone.name(), scope);
      if (!name.equals(text(entry.name(), scope))) {
        throw UnconvertibleException.at(
            entry.name(),
            "a GeneratingPolicy cannot rename a clone and still follow its source",
            "give the copy the name of its source");
      }
      Cel from = text(clone.namespace(), scope);
      Place source =
          new Lookups(scope)
              .get(
                  "source",
                  apiVersion(entry, scope),
                  plural(entry.kind(), entry.apiVersion().text(), scope),
                  from,
                  name);
      return namespace.eq(from).or(apply.apply(Cel.list(List.of(source.plain()))));
    }
    if (entry.content() instanceof GenerationSpec.CloneList list) {
      Cel from = text(list.namespace(), scope);
      return namespace
          .eq(from)
          .or(
              apply.apply(
                  list.kinds().items().stream()
                      .map(kind -> sources(kind, list, from, scope))
                      .reduce(Cel.EMPTY_LIST, Cel::plus)));
    }
    return apply.apply(
        Cel.list(List.of(resource(entry, ((GenerationSpec.Data) entry.content()).tree(), scope))));
  }

  private static Cel text(Field field, Scope scope) {
    return field.hasContent() ? Templates.content(Templates.of(field, scope)) : Cel.of("");
  }

  /** Kyverno leaves out all the labels of a resource if one is a number or boolean. */
  private static JsonNode asText(Field label, Scope scope) {
    JsonNode written = label.json();
    if (written.isNumber() || written.isBoolean()) {
      return TextNode.valueOf(GoText.json(written));
    }
    if (!Templates.of(label, scope).type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN)) {
      return written;
    }
    // Only a variable that stands alone keeps its type.
    String variable = label.text().strip();
    return TextNode.valueOf(
        "{{ to_string(" + variable.substring(2, variable.length() - 2).strip() + ") }}");
  }

  private static Cel resource(GenerationSpec.Entry entry, Field data, Scope scope) {
    if (data.json().isTextual() || data.get("metadata").json().isTextual()) {
      throw UnconvertibleException.at(
          data,
          "the whole resource is the value of a variable",
          "write its fields out under `data`");
    }
    String kind = data.get("kind").textOr(entry.kind().text());
    ObjectNode resource =
        Json.object().put("apiVersion", apiVersion(entry, scope)).put("kind", kind);
    ObjectNode metadata = resource.putObject("metadata");
    if (entry.name().hasContent()) {
      metadata.put("name", entry.name().text());
    }
    metadata.setAll(
        Json.shallowCopy(data.json().path("metadata"))
            .remove(List.of("name", "namespace", "resourceVersion")));
    if (metadata.get("labels") instanceof ObjectNode labels) {
      ObjectNode texts = Json.shallowCopy(labels);
      for (Field label : data.get("metadata").get("labels").entries()) {
        texts.set(label.key(), asText(label, scope));
      }
      metadata.set("labels", texts);
    }
    data.entries().forEach(field -> resource.putIfAbsent(field.key(), field.json()));
    String name =
        kind.isEmpty()
            ? "generated"
            : kind.substring(0, 1).toLowerCase(Locale.ROOT) + kind.substring(1);
    return scope
        .draft()
        .variables()
        .named(name, Templates.of(data.rewritten(resource), scope).cel());
  }

  private static String apiVersion(GenerationSpec.Entry entry, Scope scope) {
    return entry.apiVersion().hasContent()
        ? entry.apiVersion().text()
        : known(entry.kind(), entry.kind().text(), scope).apiVersion();
  }

  private static ApiResource known(Field place, String kind, Scope scope) {
    List<ApiResource> named = scope.draft().schemas().kinds().named(kind);
    if (named.isEmpty()) {
      throw UnconvertibleException.at(
          place,
          "the API version of `" + kind + "` is not known",
          "state it, or give the CustomResourceDefinition with the policies");
    }
    return named.get(0);
  }

  private static String plural(Field kind, String apiVersion, Scope scope) {
    return apiVersion.isEmpty()
        ? known(kind, kind.text(), scope).plural()
        : scope.draft().schemas().kinds().pluralOf(KindCatalog.groupOf(apiVersion), kind.text());
  }

  private static Cel sources(Field written, GenerationSpec.CloneList list, Cel from, Scope scope) {
    int slash = written.text().lastIndexOf('/');
    Field kind = written.rewritten(TextNode.valueOf(written.text().substring(slash + 1)));
    String apiVersion =
        slash < 0
            ? known(written, kind.text(), scope).apiVersion()
            : written.text().substring(0, slash);
    String plural = plural(kind, apiVersion, scope);
    Items stored =
        Items.of(new Lookups(scope).list(plural, apiVersion, plural, from), scope.locals());
    return list.selector()
        .map(
            selector ->
                stored.filter(
                    each ->
                        Selectors.selects(
                            selector,
                            each.place().field("metadata").field("labels"),
                            scope.locals())))
        .orElse(stored)
        .list();
  }
}
