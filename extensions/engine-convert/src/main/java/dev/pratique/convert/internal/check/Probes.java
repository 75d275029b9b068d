package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.User;
import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.match.Target;
import dev.pratique.convert.internal.policy.Translation;
import dev.pratique.convert.internal.value.Reads;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.kind.PodControllers;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Derives requests from what a rule reads: each part present, missing, null and at and beyond each
 * bound, alone and in combinations, for each kind and operation. All are requests that the API
 * server could send, but for the nulls, which files have.
 */
final class Probes {
  private static final int COMBINATIONS = 120;
  private static final int MOST_BASES = 3;
  private static final int MANY_CHANGES = 200;

  private record Subject(Target target, Operation operation) {}

  private final Reads reads;
  private final boolean readsTemplates;
  private final List<Subject> subjects = new ArrayList<>();
  private final List<UnaryOperator<Variation>> changes = new ArrayList<>();
  private final boolean triesNumbersAsText;
  private final boolean validates;

  Probes(Translation translation, KindCatalog kinds, boolean triesNumbersAsText) {
    Coverage coverage = translation.coverage();
    this.reads = translation.reads();
    this.readsTemplates = !reads.pod().fields().isEmpty();
    this.triesNumbersAsText = triesNumbersAsText;
    this.validates = translation.parts().get(0).kind().equals("ValidatingPolicy");
    Set<Target> targets = new LinkedHashSet<>(coverage.targets().keySet());
    if (targets.stream().anyMatch(Target::isPod)) {
      PodControllers.ALL.forEach(each -> targets.add(Target.of(each, kinds)));
    }
    coverage
        .targets()
        .forEach(
            (target, operations) ->
                subjects.add(new Subject(target, operations.iterator().next())));
    targets.forEach(
        target ->
            target.operations().stream()
                .sorted()
                .forEach(operation -> subjects.add(new Subject(target, operation))));
    Stream.of(reads.object(), reads.pod(), reads.user(), reads.namespaceLabels())
        .forEach(shape -> addChanges(shape, List.of()));
    changes.add(base -> base.with(reads.user(), MissingNode.getInstance()));
    for (Shape stored : reads.stored().values()) {
      changes.add(base -> base.with(stored, MissingNode.getInstance()));
      addChanges(stored, List.of());
    }
  }

  private void addChanges(Shape shape, List<Shape> lists) {
    if (shape.isList()) {
      addChanges(shape.element(), Stream.concat(lists.stream(), Stream.of(shape)).toList());
      changes.add(base -> base.paired(shape, true));
    } else if (!Samples.isMap(shape)) {
      Samples.ofOtherTypes(shape).stream()
          .filter(any -> validates)
          .forEach(value -> change(shape, value, List.of()));
      for (JsonNode value : Samples.of(shape)) {
        change(shape, value, lists);
        if (triesNumbersAsText && shape.type().is(Type.Sort.INTEGER)) {
          change(shape, TextNode.valueOf(value.asText()), List.of());
        }
      }
    }
    for (Map.Entry<String, Shape> entry : List.copyOf(shape.fields().entrySet())) {
      Shape field = entry.getValue();
      if (shape.equals(reads.object()) && entry.getKey().matches("kind|apiVersion")) {
        continue;
      }
      addChanges(field, lists);
      if (!field.isRequired()) {
        change(field, MissingNode.getInstance(), lists);
        if (!shape.type().namesResource(entry.getKey())) {
          change(field, NullNode.getInstance(), List.of());
        }
        if (field.isList() || Samples.isMap(field)) {
          change(field, field.isList() ? Json.array() : Samples.emptyMap(field), lists);
        }
      }
    }
  }

  /** Tries a value alone, and beside an element that does not have it. */
  private void change(Shape shape, JsonNode value, List<Shape> lists) {
    changes.add(base -> base.with(shape, value));
    if (!lists.isEmpty()) {
      boolean comesFirst = changes.size() % 3 == 0;
      changes.add(base -> base.with(shape, value).paired(lists.get(0), comesFirst));
    }
  }

  /**
   * Hands the probes to a trial, and asks it what the rule made of the last. A variation with a new
   * outcome is varied in its turn, which reaches what lies behind a precondition.
   */
  void explore(Consumer<Probe> run, Supplier<Status> lastOutcome) {
    // The seed is fixed, so that a conversion is the same each time.
    Random random = new Random(changes.size());
    Map<Status, Variation> bases = new LinkedHashMap<>();
    Consumer<Variation> trial =
        variation -> {
          run.accept(probe(variation, subjects.get(0)));
          if (bases.isEmpty()
              || (!variation.hasNull()
                  && !variation.defiesGuess()
                  && lastOutcome.get() != Status.ERROR)) {
            bases.putIfAbsent(lastOutcome.get(), variation);
          }
          if (changes.size() < MANY_CHANGES || random.nextInt(4) == 0) {
            run.accept(probe(variation, subjects.get(random.nextInt(subjects.size()))));
          }
        };
    trial.accept(Variation.base());
    for (int i = 0; i < Math.min(bases.size(), MOST_BASES); i++) {
      Variation base = List.copyOf(bases.values()).get(i);
      subjects.forEach(subject -> run.accept(probe(base, subject)));
      changes.forEach(change -> trial.accept(change.apply(base)));
      for (int j = 0; i == 0 && j < COMBINATIONS; j++) {
        Variation combined = base;
        for (int left = 2 + random.nextInt(Math.min(changes.size(), 12)); left > 0; left--) {
          combined = changes.get(random.nextInt(changes.size())).apply(combined);
        }
        trial.accept(combined);
      }
    }
  }

  private Probe probe(Variation variation, Subject subject) {
    Target target = subject.target;
    JsonNode resource = resource(variation, target);
    Request request =
        switch (subject.operation) {
          case CREATE -> Request.create(resource);
          case UPDATE ->
              Request.update(
                  Json.with(
                      resource(variation.unvaried(), target),
                      List.of("metadata", "name"),
                      resource.at("/metadata/name")),
                  resource);
          case DELETE -> Request.delete(resource);
          case CONNECT ->
              Request.connect(
                      Json.shallowCopy(resource).put("kind", "PodExecOptions").without("metadata"))
                  .withName(resource.at("/metadata/name").asText())
                  .withNamespace(resource.at("/metadata/namespace").asText());
        };
    if (!target.subresource().isEmpty()) {
      request =
          request.withSubresource(
              Json.text(resource, "apiVersion"),
              Json.text(resource, "kind"),
              target.subresource().replace("*", "status"));
    }
    JsonNode user = variation.build(reads.user());
    if (!user.isEmpty()) {
      request =
          request.withUser(
              User.named(user.path("username").asText("someone"))
                  .withGroups(Json.texts(user.path("groups"))));
    }
    Map<String, JsonNode> stored = new HashMap<>();
    reads.stored().forEach((name, shape) -> stored.put(name, variation.build(shape)));
    return new Probe(
        request,
        variation.build(reads.namespaceLabels()),
        stored,
        variation.defiesGuess()
            ? Probe.Fit.OTHER_TYPE
            : variation.hasNull() ? Probe.Fit.WITH_NULL : Probe.Fit.VALID);
  }

  private JsonNode resource(Variation variation, Target target) {
    ObjectNode resource =
        Json.object()
            .put("apiVersion", apiVersion(target))
            .put("kind", target.kind().equals("*") ? "ConfigMap" : target.kind());
    variation
        .build(reads.object())
        .properties()
        .forEach(field -> resource.putIfAbsent(field.getKey(), field.getValue()));
    ObjectNode metadata = Json.shallowCopy(resource.path("metadata"));
    if (!target.isNamespaced() && !target.kind().equals("*")) {
      metadata.remove("namespace");
    }
    resource.set("metadata", metadata);
    JsonNode pod = variation.build(readsTemplates ? reads.pod() : reads.object());
    if (target.isGenerated()) {
      JsonNode template = Json.shallowCopy(pod).without(List.of("apiVersion", "kind"));
      return Json.with(
          resource.without("spec"),
          PodControllers.ofKind(target.kind()).orElseThrow().templatePath(),
          template);
    }
    if (readsTemplates) {
      // The name and the namespace stay, since they decide whether the rule is about the Pod.
      JsonNode own = metadata.deepCopy().retain("name", "namespace");
      pod.path("metadata")
          .properties()
          .forEach(field -> metadata.set(field.getKey(), field.getValue()));
      metadata.setAll(
          (ObjectNode)
              (pod.path("metadata").has("name") ? ((ObjectNode) own).without("name") : own));
      resource.setAll(Json.shallowCopy(pod).remove(List.of("metadata", "kind", "apiVersion")));
    }
    return resource;
  }

  static String apiVersion(Target target) {
    String version = target.version().equals("*") ? "v1" : target.version();
    String group =
        !target.group().equals("*")
            ? target.group() + "/"
            : target.kind().equals("*") ? "" : "example.com/";
    return target.known().stream()
        .filter(each -> target.version().equals("*") || each.version().equals(version))
        .findFirst()
        .map(ApiResource::apiVersion)
        .orElse((group.equals("/") ? "" : group) + version);
  }
}
