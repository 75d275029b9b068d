package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.background.NamespaceBoundary;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;

/** Creates and corrects generated resources. Thread-safe. */
final class Targets {
  private static final Logger LOG = System.getLogger(Targets.class.getName());

  private final Resources resources;

  Targets(Resources resources) {
    this.resources = resources;
  }

  /** Creates a resource unless there is one, which is corrected only if the rule reapplies. */
  void generate(Desired desired, RuleRun run) {
    if (run.rule().background().synchronizes() || run.rule().background().reappliesOnTrigger()) {
      synchronize(desired, run);
    } else if (find(desired, run).isEmpty()) {
      create(desired, run);
    }
  }

  /** Makes a resource as desired, and returns it unless its namespace is being deleted. */
  Optional<JsonNode> synchronize(Desired desired, RuleRun run) {
    return find(desired, run)
        .map(stored -> correct(stored, desired, run))
        .or(() -> create(desired, run));
  }

  /** Returns whether any of these is stored, with the labels of its owner. */
  boolean anyExists(List<Desired> all) {
    return all.stream()
        .anyMatch(it -> resources.find(it.ref()).filter(it.target()::owns).isPresent());
  }

  private Optional<JsonNode> find(Desired desired, RuleRun run) {
    NamespaceBoundary.requireInside(run.rule().policy(), desired.ref());
    return resources.find(desired.ref());
  }

  private Optional<JsonNode> create(Desired desired, RuleRun run) {
    desired.source().ifPresent(this::markAsSource);
    try {
      JsonNode created =
          run.rule().background().usesServerSideApply()
              ? resources.apply(desired.resource())
              : resources.create(desired.resource());
      LOG.log(Level.DEBUG, "generated {0}", desired.ref());
      run.wrote(created);
      return Optional.of(created);
    } catch (ApiException e) {
      if (e.isNamespaceTerminating()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private JsonNode correct(JsonNode stored, Desired desired, RuleRun run) {
    NamespaceBoundary.requireMayAdopt(run.rule().policy(), stored);
    ObjectNode corrected = desired.over(stored);
    if (Trees.isTerminating(stored) || corrected.equals(stored)) {
      return stored;
    }
    try {
      return run.rule().background().usesServerSideApply()
          ? resources.apply(desired.replacing(stored))
          : resources.replace(corrected);
    } catch (ApiException e) {
      // The server fills in some fields that may never be taken away, such as a Job's selector.
      if (e.isInvalid() && Trees.includes(stored, desired.resource())) {
        return stored;
      }
      throw e;
    }
  }

  // The label is for people and their tools; synchronizing does not depend on it.
  private void markAsSource(JsonNode source) {
    if (!source.path("metadata").path("labels").has(Desired.CLONE_SOURCE)) {
      ObjectNode patch = Trees.object();
      patch.putObject("metadata").putObject("labels").put(Desired.CLONE_SOURCE, "");
      try {
        resources.merge(Ref.of(source), "", patch);
      } catch (ApiException e) {
        LOG.log(Level.WARNING, "cannot label {0} as a source: {1}", Ref.of(source), e.getMessage());
      }
    }
  }
}
