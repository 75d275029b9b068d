package dev.pratique.cli.output;

import dev.pratique.Manifests;
import dev.pratique.ResourceChange;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckedResource;
import java.io.PrintStream;
import java.util.function.Consumer;

/**
 * Prints the resources for {@code kubectl apply}: each admitted one, mutated or not, and what was
 * generated or changed for it.
 */
public final class PipedResources implements CheckOutput {
  private final PrintStream out;
  private final Consumer<String> notes;

  public PipedResources(PrintStream out, Consumer<String> notes) {
    this.out = out;
    this.notes = notes;
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    if (!resource.isAllowed()) {
      return () -> notes.accept(resource.title() + " is denied, and is not printed");
    }
    StringBuilder yaml = new StringBuilder(Manifests.toYaml(resource.mutatedResource()));
    for (ResourceChange change : resource.changes()) {
      yaml.append("---\n").append(Manifests.toYaml(CheckedResource.printed(change)));
    }
    return () -> out.append(yaml).append("---\n");
  }
}
