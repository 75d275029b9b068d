package dev.pratique.offline.input;

import dev.pratique.offline.internal.text.Descriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The files that were found but not checked, so that the user can be told. Thread-safe. */
final class LeftOut {
  private final Set<String> noResources = new ConcurrentSkipListSet<>();
  private final Set<String> unrendered = new ConcurrentSkipListSet<>();
  private final Set<String> unusedComponents = new ConcurrentSkipListSet<>();

  void noResource(Path file) {
    noResources.add(file.toString());
  }

  void unrendered(Path file) {
    unrendered.add(file.toString());
  }

  void unusedComponent(Path file) {
    unusedComponents.add(file.toString());
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!noResources.isEmpty()) {
      notes.add("left out what is no Kubernetes resource, in " + Descriptions.some(noResources));
    }
    if (!unrendered.isEmpty()) {
      notes.add(
          "left out templates and patches, which are checked only when they are rendered"
              + " (`--render` on the command line): "
              + Descriptions.some(unrendered));
    }
    if (!unusedComponents.isEmpty()) {
      notes.add(
          "left out the patches of components that no kustomization uses: "
              + Descriptions.some(unusedComponents));
    }
    return notes;
  }
}
