package dev.pratique.kubernetes.internal.background.change;

import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds what a rule has already made for the creation of a trigger, in an attempt that was cut
 * short before it was recorded. A rule that picks random names would otherwise make it all again.
 */
final class EarlierAttempts {
  private static final String TRIGGER = Desired.PREFIX + "trigger-uid";

  private final BackgroundContext context;

  EarlierAttempts(BackgroundContext context) {
    this.context = context;
  }

  /** Returns the resources for which no earlier attempt has made one under another name. */
  List<Desired> stillOwed(List<Desired> all) {
    Map<Ref, List<Desired>> byPlace = new LinkedHashMap<>();
    for (Desired desired : all) {
      Ref ref = desired.ref();
      Ref place = new Ref(ref.apiVersion(), ref.kind(), ref.namespace(), "");
      byPlace.computeIfAbsent(place, any -> new ArrayList<>()).add(desired);
    }
    Set<Ref> made = new HashSet<>();
    byPlace.forEach(
        (place, wanted) -> {
          Set<String> names = namesOfOwned(place, wanted.get(0).target());
          List<Desired> missing =
              wanted.stream().filter(it -> !names.remove(it.ref().name())).toList();
          missing.stream().limit(names.size()).forEach(it -> made.add(it.ref()));
        });
    return all.stream().filter(it -> !made.contains(it.ref())).toList();
  }

  private Set<String> namesOfOwned(Ref place, Generation.Target like) {
    String owner = TRIGGER + "=" + like.owner().get(TRIGGER);
    Set<String> names = new HashSet<>();
    ApiResource kind = context.catalog().find(place.apiVersion(), place.kind()).orElse(null);
    try {
      if (kind != null) {
        context
            .resources()
            .forEach(
                kind,
                place.namespace(),
                owner,
                stored -> {
                  if (like.owns(stored)) {
                    names.add(Trees.metadata(stored, "name"));
                  }
                });
      }
    } catch (ApiException e) {
      // Generating needs no permission to list.
      if (!e.isForbidden()) {
        throw e;
      }
    }
    return names;
  }
}
