package dev.pratique.convert.internal.query;

import dev.pratique.Operation;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where CEL finds what a classic rule reads of its request.
 *
 * @param controllers those for which the rule reads the Pod template in place of the resource
 */
public record RequestView(
    Draft draft,
    Set<Operation> operations,
    List<PodControllers.Controller> controllers,
    Setting setting) {
  private static final Cel OBJECT = Cel.name("object");
  private static final Cel OLD_OBJECT = Cel.name("oldObject");
  private static final Cel REQUEST = Cel.name("request");

  /** What `object` is to a policy. */
  public enum Setting {
    /** The resource of an admission request. */
    ADMISSION,
    /** The target of a mutation, so that the trigger is found in the request. */
    TARGET,
    /** A stored resource, with no request. */
    STORED
  }

  public RequestView during(Operation operation) {
    return new RequestView(draft, Set.of(operation), controllers, setting);
  }

  public RequestView in(Setting other) {
    return new RequestView(draft, operations, controllers, other);
  }

  /** Returns the view of an exception, which autogen does not rewrite. */
  public RequestView withoutTemplates() {
    return new RequestView(draft, operations, List.of(), setting);
  }

  public Cel kind() {
    return (setting == Setting.STORED ? OBJECT : REQUEST.field("kind")).field("kind");
  }

  private Cel object(Cel name) {
    return setting == Setting.TARGET ? REQUEST.field(name.text()) : name;
  }

  /** Returns the resource that is written, or else the one that is deleted. */
  public Place resource() {
    Cel either = object(OBJECT).ne(Cel.NULL).choose(object(OBJECT), object(OLD_OBJECT));
    return whole(
        !operations.contains(Operation.DELETE)
            ? object(OBJECT)
            : operations.size() == 1
                ? object(OLD_OBJECT)
                : draft.variables().named("requested", either));
  }

  /** Returns what patterns and patches apply to: the Pod template, or else the resource. */
  public Place subject() {
    return controllers.isEmpty() ? resource() : pod("pod", resource());
  }

  /** Returns the JSON Pointer of the {@link #subject}. */
  public Cel subjectPointer() {
    return controllers.isEmpty()
        ? Cel.of("")
        : draft
            .variables()
            .named(
                "podPath",
                byKind(
                    OBJECT,
                    path ->
                        Cel.of(path.stream().map(key -> "/" + key).collect(Collectors.joining()))));
  }

  /** Returns the Pod of the new object, which is null in a deletion. */
  public Place newSubject() {
    return operations.contains(Operation.DELETE)
        ? pod("newPod", nullDuring(Operation.DELETE, OBJECT))
        : subject();
  }

  /** Returns the Pod of the old object. */
  public Place oldSubject() {
    return controllers.isEmpty() ? oldObject() : pod("oldPod", oldObject());
  }

  private Place whole(Cel resource) {
    Shape shape = draft.reads().object();
    return Place.of(
        resource,
        shape.type(),
        Origin.of(shape),
        operations.contains(Operation.CONNECT) ? "" : Place.RESOURCE);
  }

  private Place nullDuring(Operation operation, Cel object) {
    Place place = whole(object(object));
    return !operations.contains(operation)
        ? place
        : operations.size() == 1 ? place.asAbsent() : place.asNullable();
  }

  private Place oldObject() {
    return nullDuring(Operation.CREATE, OLD_OBJECT);
  }

  private Place pod(String name, Place resource) {
    if (resource.isAbsent()) {
      return resource;
    }
    Cel found =
        byKind(
            resource.plain(),
            path -> path.stream().reduce(resource.plain(), Cel::field, (first, second) -> second));
    Shape shape = draft.reads().pod();
    Cel named =
        draft.variables().named(name, Logic.select(resource.isSet().not(), Cel.NULL, found));
    Place pod = Place.of(named, shape.type(), Origin.of(shape), "pod");
    return resource.isNullable() ? pod.asNullable() : pod;
  }

  private Cel byKind(Cel resource, Function<List<String>, Cel> atTemplate) {
    Cel kind = resource.field("kind");
    Cel inTemplate = atTemplate.apply(PodControllers.TEMPLATE);
    if (controllers.stream().anyMatch(each -> each.kind().equals("CronJob"))) {
      inTemplate =
          kind.eq(Cel.of("CronJob"))
              .choose(atTemplate.apply(PodControllers.JOB_TEMPLATE), inTemplate);
    }
    return kind.eq(Cel.of("Pod")).choose(atTemplate.apply(List.of()), inTemplate);
  }

  /**
   * Returns {@code request}. Only between braces does a deleted resource stand in for the object.
   */
  Value request(boolean isBetweenBraces) {
    return Value.of(REQUEST, Type.MAP)
        .withFields(
            (name, isDemanded) ->
                switch (name) {
                  case "object" ->
                      isBetweenBraces || !operations.contains(Operation.DELETE)
                          ? redirected("pod", resource())
                          : redirected("newPod", nullDuring(Operation.DELETE, OBJECT));
                  case "oldObject" -> redirected("oldPod", oldObject());
                  case "operation" -> operation();
                  case "namespace" -> namespace();
                  case "name" ->
                      text(REQUEST.field(name, true), draft.reads().metadata().field(name));
                  case "subResource" ->
                      Value.of(REQUEST.field(name, true).method("orValue", Cel.of("")), Type.WORD);
                  case "userInfo" -> user();
                  case "kind", "resource", "requestKind", "requestResource" ->
                      Value.of(REQUEST.field(name), Type.MAP)
                          .withFields(
                              (part, demanded) ->
                                  Value.of(REQUEST.field(name).field(part), Type.WORD));
                  default ->
                      throw new UnconvertibleException(
                          "`request." + name + "` has no counterpart in the CEL kinds",
                          name.endsWith("oles")
                              ? "ask `authorizer` what the user may do, or test `request.userInfo.groups`"
                              : "rewrite the rule by hand");
                });
  }

  /** As in the rules that autogen makes, all but the namespace is read from the Pod template. */
  private Value redirected(String variable, Place resource) {
    Value own = Value.of(resource);
    if (controllers.isEmpty() || resource.isAbsent()) {
      return own;
    }
    return own.withFields(
        (name, isDemanded) -> {
          if (!name.equals("spec") && !name.equals("metadata")) {
            return own.field(name, isDemanded);
          }
          Value part = Value.of(pod(variable, resource)).field(name, isDemanded);
          return name.equals("spec")
              ? part
              : part.withFields(
                  (key, demanded) ->
                      (key.equals("namespace") ? own.field(name, demanded) : part)
                          .field(key, demanded));
        });
  }

  public Value operation() {
    return operations.size() == 1
        ? Value.of(operations.iterator().next().name())
        : Value.of(REQUEST.field("operation"), Type.WORD);
  }

  public Value namespace() {
    return text(
        (setting == Setting.STORED ? OBJECT.field("metadata") : REQUEST).field("namespace", true),
        draft.reads().metadata().field("namespace"));
  }

  public Value username() {
    return text(
        REQUEST.field("userInfo").field("username", true),
        draft.reads().user().field("username", Type.WORD, true));
  }

  public Value groups() {
    Cel groups = REQUEST.field("userInfo").field("groups", true).method("orValue", Cel.EMPTY_LIST);
    return Value.of(
        Place.of(
            groups,
            Type.listOf(Type.WORD),
            Origin.of(draft.reads().user().field("groups", Type.listOf(Type.WORD), true)),
            "groups"));
  }

  private static Value text(Cel optional, Shape shape) {
    return Value.of(optional.method("orValue", Cel.of("")), Type.WORD, Origin.of(shape));
  }

  private Value user() {
    Cel user = REQUEST.field("userInfo");
    return Value.of(user, Type.MAP)
        .withFields(
            (name, isDemanded) -> {
              Value found =
                  switch (name) {
                    case "username" -> username();
                    case "groups" -> groups();
                    default ->
                        throw new UnconvertibleException(
                            "`request.userInfo." + name + "` is not converted",
                            "rewrite the rule by hand");
                  };
              Cel read = user.field(name).failing();
              return Value.of(
                  new Place(
                      read,
                      isDemanded ? null : user.field(name, true),
                      Cel.TRUE,
                      found.type(),
                      found.origin(),
                      name,
                      false));
            });
  }

  /** Returns a part of {@code system:serviceaccount:NAMESPACE:NAME}; empty for any other user. */
  Value serviceAccount(String variable, int part, boolean isDemanded) {
    username().origin().note("system:serviceaccount:team:robot");
    Cel name =
        isDemanded ? REQUEST.field("userInfo").field("username").failing() : username().cel();
    Cel isAccount = name.method("startsWith", Cel.of("system:serviceaccount:"));
    Cel found = name.method("split", Cel.of(":")).index(Cel.of(part), false);
    return Value.of(
        draft.variables().named(variable, isAccount.choose(found, Cel.of(""))), Type.WORD);
  }
}
