package dev.pratique.internal.classic.generate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.ResourceChange;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Growth;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule that wants other resources to exist. It passes with all of them, whether they exist or
 * not. An element of a {@code foreach} that fails makes it an error, which still has the others.
 */
public final class GenerateRule implements ClassicBody {
  private static final Outcome.Single PASS = Outcome.pass("");
  private static final int MOST_PROBLEMS_TOLD = 10;
  // Each generated resource has maps of its own for its metadata and Kyverno's labels.
  private static final int BYTES_PER_RESOURCE = 1024;

  private record Entry(@Nullable Loop loop, GenerateEntry generation) {}

  private final List<Entry> entries;

  private GenerateRule(List<Entry> entries) {
    this.entries = entries;
  }

  public static ClassicBody compile(GenerationSpec generation, ClassicToolchain toolchain) {
    List<Entry> entries = new ArrayList<>();
    for (GenerationSpec.Entry entry : generation.entries()) {
      entries.add(
          new Entry(
              entry.loop().map(loop -> Loop.compile(loop, toolchain)).orElse(null),
              new GenerateEntry(entry, generation, toolchain.templates())));
    }
    return new GenerateRule(entries);
  }

  @Override
  public Outcome evaluate(ClassicContext context) {
    List<ResourceChange> changes = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Entry entry : entries) {
      try {
        if (entry.loop == null) {
          add(entry.generation.generate(context.scope(), context), changes, context);
        } else {
          generateForEach(entry.loop, entry.generation, context, changes, problems);
        }
      } catch (EvaluationException e) {
        problems.add(e.getMessage());
      }
    }
    List<String> told = problems.subList(0, Math.min(problems.size(), MOST_PROBLEMS_TOLD));
    return (problems.isEmpty() ? PASS : Outcome.error(String.join("; ", told)))
        .withChanges(changes);
  }

  private static void add(
      List<ResourceChange> made, List<ResourceChange> changes, ClassicContext context) {
    Trace trace = context.environment().trace();
    for (ResourceChange change : made) {
      context.environment().budget().grow(BYTES_PER_RESOURCE);
      Growth.charge(change.desired(), 0, context.environment().budget());
      if (trace.isOn()) {
        trace.noteValue(change.desired());
        trace.step(Explanation.Kind.PATCH, "generates %v", change.desired());
      }
      changes.add(change);
    }
  }

  private static void generateForEach(
      Loop loop,
      GenerateEntry generation,
      ClassicContext context,
      List<ResourceChange> changes,
      List<String> problems) {
    JsonNode elements = loop.requiredElements(context.scope());
    for (int i = 0; i < elements.size(); i++) {
      if (elements.get(i).isNull()) {
        continue;
      }
      try {
        Scope scope = loop.enter(context.scope(), elements.get(i), i, context);
        if (loop.admits(scope)) {
          add(generation.generate(scope, context), changes, context);
        }
      } catch (EvaluationException e) {
        if (problems.size() < MOST_PROBLEMS_TOLD) {
          problems.add("failed to process " + i + " element: " + e.getMessage());
        }
      }
    }
  }
}
