package dev.pratique.convert.internal.validate;

import static java.util.Objects.requireNonNull;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Spells the Pod Security Standards out, since the CEL kinds have no field for them. */
public final class PodSecurity {
  private static final List<String> CONTAINER_LISTS =
      List.of("containers", "initContainers", "ephemeralContainers");

  /** An exclusion, which counts for the requests that meet a condition. */
  public record Excuse(PodSecuritySpec.ControlExclusion exclusion, Cel applies) {}

  private final List<Excuse> excuses;
  private final Scope scope;
  private final Place pod;
  private final Place spec;

  private PodSecurity(List<Excuse> excuses, Scope scope, Place pod) {
    this.excuses = excuses;
    this.scope = scope;
    this.pod = pod;
    this.spec = pod.field("spec").asPresent();
  }

  static List<Validation> validations(
      PodSecuritySpec standard, List<Excuse> ofExceptions, Scope scope) {
    List<Excuse> excuses = new ArrayList<>();
    standard.exclusions().forEach(each -> excuses.add(new Excuse(each, Cel.TRUE)));
    excuses.addAll(ofExceptions);
    Place pod = scope.view().subject();
    if (!pod.type().field("spec").requires("containers")) {
      Place template = pod.field("spec").asPresent().field("template").asPresent();
      if (!template.type().field("spec").requires("containers")) {
        throw UnconvertibleException.at(
            standard.source(),
            "the matched kinds keep their Pod in different places",
            "match `Pod` alone, and autogen covers its controllers");
      }
      pod = template;
    }
    String version = standard.version();
    int minor =
        version.startsWith("v1.")
            ? Integer.parseInt(version.substring("v1.".length()))
            : Integer.MAX_VALUE;
    if (minor == Integer.MAX_VALUE) {
      scope
          .draft()
          .notes()
          .add(
              "The Pod Security Standards are spelt out as they are today, and no longer follow `latest`.");
    }
    PodSecurity translation = new PodSecurity(excuses, scope, pod);
    return PodSecurityControls.of(!standard.level().equals("baseline"), minor).stream()
        .map(
            control ->
                new Validation(
                    translation.passes(control),
                    Cel.of(
                        "Pod Security "
                            + (control.name().isEmpty() ? "" : "(" + control.name() + ") ")
                            + "asks that "
                            + control.demand()
                            + ".")))
        .filter(each -> !each.test().equals(Cel.TRUE))
        .toList();
  }

  private Cel passes(PodSecurityControls.Control control) {
    List<Excuse> own =
        excuses.stream()
            .filter(each -> each.exclusion.controlName().text().equals(control.name()))
            .toList();
    List<Cel> tests = new ArrayList<>();
    for (PodSecurityControls.Setting setting : control.onPod()) {
      tests.add(
          walk(
              setting,
              setting.path().startsWith("metadata") ? pod : spec,
              setting.path().startsWith("metadata") ? "" : "spec.",
              own,
              true));
    }
    for (String name : control.onContainers().isEmpty() ? List.<String>of() : CONTAINER_LISTS) {
      Place list = spec.field(name);
      Items containers =
          Items.of(Place.of(list.plain(), list.type(), list.origin(), name), scope.locals());
      tests.add(
          containers.all(
              container ->
                  containerPasses(control, container.place(), "spec." + name + "[*].", own)));
    }
    Cel isWindows =
        Value.of(spec.field("os").field("name"))
            .test(name -> name.cel().eq(Cel.of("windows")), Cel.FALSE);
    spec.field("os").field("name").origin().note("windows");
    return (control.sparesWindows() ? isWindows : Cel.FALSE).or(joined(tests));
  }

  /** Asks the same of all containers in one go, unless an exclusion tells their lists apart. */
  private Cel joined(List<Cel> tests) {
    Map<Cel, Cel> optional = new HashMap<>();
    CONTAINER_LISTS.forEach(
        name ->
            optional.put(spec.field(name).plain(), requireNonNull(spec.field(name).optional())));
    Map<List<Cel>, List<Cel>> listsByBody = new LinkedHashMap<>();
    List<Cel> joined = new ArrayList<>();
    for (Cel test : tests) {
      Cel list = test.form() == Cel.Form.MACRO ? optional.get(test.parts().get(0)) : null;
      if (list == null) {
        joined.add(test);
      } else {
        listsByBody
            .computeIfAbsent(test.parts().subList(1, 3), unseen -> new ArrayList<>())
            .add(list.asOptionalElement());
      }
    }
    listsByBody.forEach(
        (body, lists) -> {
          Cel all = scope.locals().joined(lists, "c");
          String name =
              lists.size() > 2
                  ? "allContainers"
                  : lists.stream()
                      .map(each -> each.parts().get(0).text().substring(2))
                      .collect(Collectors.joining("_and_"));
          joined.add(
              Locals.all(scope.draft().variables().named(name, all), body.get(0), body.get(1)));
        });
    return Logic.and(joined);
  }

  private Cel containerPasses(
      PodSecurityControls.Control control, Place container, String prefix, List<Excuse> own) {
    List<Cel> tests = new ArrayList<>();
    for (PodSecurityControls.Setting setting : control.onContainers()) {
      for (Excuse excuse : own) {
        if (setting.isDemanded()
            && excuse.exclusion.images().isEmpty()
            && names(excuse, "spec.containers[*]." + setting.path())) {
          throw UnconvertibleException.at(
              excuse.exclusion.source(),
              "without `images`, this exclusion excuses the first container that breaks the control, and no other",
              "add `images` to it, if need be as `'*'`");
        }
      }
      tests.add(walk(setting, container, prefix, own, false));
    }
    return Logic.and(tests);
  }

  private static boolean names(Excuse excuse, String field) {
    String restricted = excuse.exclusion.restrictedField().text();
    return restricted.isEmpty() || restricted.equals(field);
  }

  private Cel walk(
      PodSecurityControls.Setting setting,
      Place holder,
      String prefix,
      List<Excuse> own,
      boolean isPod) {
    Function<Excuse, Cel> reaches =
        excuse -> {
          List<String> images = excuse.exclusion.images().values();
          if (isPod) {
            return excuse.applies.and(Cel.of(images.isEmpty()));
          }
          images.forEach(holder.field("image").origin()::note);
          return excuse.applies.and(
              Wildcards.matchesAny(holder.field("image").orValue(Cel.of("")), images));
        };
    Function<String, List<PodSecurityControls.Pardon>> pardons =
        field ->
            own.stream()
                .filter(excuse -> names(excuse, prefix + field))
                .map(
                    excuse ->
                        new PodSecurityControls.Pardon(
                            reaches.apply(excuse), excuse.exclusion.values().values()))
                .filter(pardon -> !pardon.applies().equals(Cel.FALSE))
                .toList();
    return setting
        .test()
        .apply(new PodSecurityControls.Subject(holder, spec, pardons, scope.draft()));
  }
}
