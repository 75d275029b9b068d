package dev.pratique.cli.input;

import dev.pratique.Compilation;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.cli.output.CommandException;
import dev.pratique.offline.input.PolicyDocuments;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Compiles the policies that arguments name, and prints their diagnostics. */
public final class PolicyLoader {
  private static final int FILES_NAMED = 3;

  private PolicyLoader() {}

  /** Leaves out documents that are no policies, as Kyverno does, but says so. */
  public static Compilation load(
      PolicyEngine engine, Inputs inputs, List<String> paths, Manifests... more) {
    Set<String> others = new LinkedHashSet<>();
    List<Manifests> sources = new ArrayList<>(List.of(more));
    AtomicBoolean isEmpty = new AtomicBoolean(true);

    Predicate<Manifest> isPolicy =
        document -> {
          if (PolicyDocuments.isPolicy(document)) {
            isEmpty.set(false);
            return true;
          }
          others.add(document.position().file());
          return false;
        };
    sources.add(0, inputs.openPolicies(paths).filter(isPolicy));
    Compilation compilation =
        engine.compile(PolicyDocuments.among(sources.toArray(new Manifests[0])));
    compilation.diagnostics().forEach(inputs::report);
    if (!others.isEmpty()) {
      inputs.note(
          "left out documents that are not policies, in "
              + String.join(", ", others.stream().limit(FILES_NAMED).toList())
              + (others.size() > FILES_NAMED
                  ? " and " + (others.size() - FILES_NAMED) + " more"
                  : ""));
    }
    if (isEmpty.get() && !compilation.hasErrors()) {
      throw noPolicy(paths);
    }
    return compilation;
  }

  public static Compilation requireAny(Compilation compilation, List<String> paths) {
    if (compilation.policies().policies().isEmpty() && !compilation.hasErrors()) {
      throw noPolicy(paths);
    }
    return compilation;
  }

  private static CommandException noPolicy(List<String> paths) {
    return new CommandException("there is no policy in " + String.join(", ", paths));
  }
}
