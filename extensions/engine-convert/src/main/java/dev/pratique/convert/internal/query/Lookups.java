package dev.pratique.convert.internal.query;

import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.CallSpec;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Translates what a rule fetches from the cluster. */
public final class Lookups {
  private static final String HOLE = "\uFFFF";

  private final Scope scope;
  private final Draft draft;

  public Lookups(Scope scope) {
    this.scope = scope;
    this.draft = scope.draft();
  }

  Value configMap(String entry, ContextEntry.ConfigMap spec) {
    Cel namespace =
        spec.namespace().hasContent()
            ? text(spec.namespace())
            : Cel.of(draft.namespace().orElse("default"));
    Place whole = get(entry, "v1", "configmaps", namespace, text(spec.name()));
    return Value.of(whole)
        .withFields(
            (name, isDemanded) -> {
              // A ConfigMap without data has null for them.
              Place part = whole.field(name);
              return Value.of(
                  new Place(
                      part.plain(), null, part.isSet(), part.type(), part.origin(), name, false));
            });
  }

  private Cel text(Field field) {
    return Templates.textOf(Templates.of(field, scope));
  }

  /** Returns a stored resource. CEL gives null for a missing one, which has to stay an error. */
  public Place get(String variable, String apiVersion, String plural, Cel namespace, Cel name) {
    Cel found = fetch("resource.Get", apiVersion, plural, namespace, name);
    Cel present = Cel.call("optional.ofNonZeroValue", found).method("value").failing();
    Shape shape = shape(apiVersion, plural);
    return Place.of(
        draft.variables().named(variable, present), shape.type(), Origin.of(shape), Place.RESOURCE);
  }

  /** Returns the stored resources of a kind. */
  public Place list(String variable, String apiVersion, String plural, Cel namespace) {
    Cel items = fetch("resource.List", apiVersion, plural, namespace).field("items").failing();
    Shape shape = shape(apiVersion, plural);
    return Place.of(
        draft.variables().named(variable, items),
        Type.listOf(shape.type()),
        Origin.of(shape).asList(),
        "items");
  }

  private Cel fetch(String function, String apiVersion, String plural, Cel namespace, Cel... name) {
    List<Cel> arguments = new ArrayList<>(List.of(Cel.of(apiVersion), Cel.of(plural)));
    if (draft.namespace().isEmpty()) {
      arguments.add(namespace);
    } else if (namespace.isText() && !namespace.textValue().equals(draft.namespace().get())) {
      throw new UnconvertibleException(
          "a namespaced policy reads from outside its namespace",
          "make it a ClusterPolicy, or copy the data");
    }
    arguments.addAll(List.of(name));
    draft
        .notes()
        .add(
            "It reads `"
                + plural
                + "` with Kyverno's own permissions, and from the API server on each request.");
    return Cel.call(function, arguments.toArray(Cel[]::new));
  }

  private Shape shape(String apiVersion, String plural) {
    ResourceSchemas schemas = draft.schemas();
    FieldType schema =
        schemas
            .kinds()
            .byPlural(KindCatalog.groupOf(apiVersion), plural)
            .map(kind -> schemas.typeOf(apiVersion, kind.kind()))
            .orElse(FieldType.UNKNOWN);
    return draft
        .reads()
        .stored()
        .computeIfAbsent(plural, unseen -> new Shape(Draft.resourceType(schema, schemas), false));
  }

  Value apiCall(String variable, CallSpec call) {
    if (call.isService() || !call.method().equals("GET")) {
      throw new UnconvertibleException(
          call.isService()
              ? "CEL's `http` treats status codes and replies in another way than `apiCall.service`"
              : "a POST to the Kubernetes API is not converted",
          call.isService()
              ? "use `http.Get` or `http.Post` by hand, and test `statusCode`"
              : "use `resource.Post`, or `authorizer` for an access review, by hand");
    }
    QuerySyntax url = QuerySyntax.parse(call.url().text(), draft.limits());
    Deque<String> steps =
        new ArrayDeque<>(
            Splitter.on('/').omitEmptyStrings().splitToList(String.join(HOLE, url.pieces())));
    String root = String.valueOf(steps.poll());
    String apiVersion =
        root.equals("apis") ? steps.poll() + "/" + steps.poll() : String.valueOf(steps.poll());
    Iterator<TemplateSyntax.Variable> holes = url.variables().iterator();
    Cel namespace = Cel.of("");
    if (steps.size() > 2 && "namespaces".equals(steps.peek())) {
      steps.remove();
      namespace = filled(steps.remove(), holes);
    }
    String plural = String.valueOf(steps.poll());
    if (!root.matches("apis?")
        || steps.size() > 1
        || !(apiVersion + plural).matches("[\\w./-]+")
        || String.join("", url.pieces()).contains("?")) {
      throw UnconvertibleException.at(
          call.url(),
          "only the path of one resource or of a whole list is converted",
          "use `resource.Get` or `resource.List` by hand");
    }
    if (!steps.isEmpty()) {
      return Value.of(get(variable, apiVersion, plural, namespace, filled(steps.remove(), holes)));
    }
    Place items = list(variable, apiVersion, plural, namespace);
    return Value.of(Literals.map(List.of(Cel.of("items")), List.of(items.plain())), Type.MAP)
        .withFields(
            (name, isDemanded) -> {
              if (!name.equals("items")) {
                throw new UnconvertibleException(
                    "only the `items` of a list are converted", "use `resource.List` by hand");
              }
              return Value.of(items);
            });
  }

  private Cel filled(String step, Iterator<TemplateSyntax.Variable> holes) {
    List<String> pieces = Splitter.on(HOLE).splitToList(step);
    return Templates.joined(
            pieces, Stream.generate(holes::next).limit(pieces.size() - 1L).toList(), scope)
        .cel();
  }

  Value global(String variable, Field name) {
    if (name.text().contains("{{") || name.text().contains(".")) {
      throw UnconvertibleException.at(
          name,
          "only a whole global context entry with a fixed name is converted",
          "use `globalContext.Get(name, projection)` by hand");
    }
    Shape shape =
        draft
            .reads()
            .stored()
            .computeIfAbsent(name.text(), unseen -> new Shape(Type.UNKNOWN, true));
    Cel entry = Cel.call("globalContext.Get", Cel.of(name.text()), Cel.of("")).failing();
    return Value.of(
        Place.of(draft.variables().named(variable, entry), Type.UNKNOWN, Origin.of(shape), ""));
  }
}
