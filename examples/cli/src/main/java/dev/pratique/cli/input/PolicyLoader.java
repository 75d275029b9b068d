package dev.pratique.cli.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Compilation;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.cli.output.CommandException;
import dev.pratique.offline.input.PolicyDocuments;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compiles the policies that arguments name, and prints their diagnostics. */
public final class PolicyLoader {
  private static final int FILES_NAMED = 3;

  private PolicyLoader() {}

  /** Leaves out documents that are no policies, as Kyverno does, but says so. */
  public static Compilation load(
      PolicyEngine engine, Inputs inputs, List<String> paths, Manifests... more) {
    Set<String> others = new LinkedHashSet<>();
    Set<JsonNode> read = new HashSet<>();
    List<Manifests> sources = new ArrayList<>();
    // A folder may be given for both the policies and the resources.
    Stream.of(more)
        .forEach(extra -> sources.add(extra.filter(each -> !read.contains(each.tree()))));

    Predicate<Manifest> isPolicy =
        document -> {
          if (PolicyDocuments.isPolicy(document)) {
            read.add(document.tree());
            return true;
          }
          others.add(document.position().file());
          return false;
        };
    sources.add(0, inputs.open(paths).filter(isPolicy));
    Compilation compilation = engine.compile(sources.toArray(new Manifests[0]));
    compilation.diagnostics().forEach(inputs::report);
    if (!others.isEmpty()) {
      inputs.note(
          "left out documents that are not policies, in "
              + String.join(", ", others.stream().limit(FILES_NAMED).toList())
              + (others.size() > FILES_NAMED
                  ? " and " + (others.size() - FILES_NAMED) + " more"
                  : ""));
    }
    if (read.isEmpty() && !compilation.hasErrors()) {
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
