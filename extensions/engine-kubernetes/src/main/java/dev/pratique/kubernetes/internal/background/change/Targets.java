package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Creates, corrects and deletes generated resources. For one thread. */
final class Targets {
  private static final Logger LOG = System.getLogger(Targets.class.getName());

  private final Resources resources;

  /** How each synchronized resource was left, to tell our own writes from those of others. */
  private final Map<Ref, String> left = new HashMap<>();

  Targets(Resources resources) {
    this.resources = resources;
  }

  boolean isAsLeft(Ref ref, String fingerprint) {
    return fingerprint.equals(left.get(ref));
  }

  void forget(Ref ref) {
    left.remove(ref);
  }

  void createIfAbsent(Desired desired, RuleSettings settings) {
    if (resources.find(desired.ref()).isEmpty()) {
      create(desired, settings);
    }
  }

  void synchronize(Desired desired, RuleSettings settings) {
    resources
        .find(desired.ref())
        .map(stored -> correct(stored, desired, settings))
        .or(() -> create(desired, settings))
        .ifPresent(stored -> left.put(desired.ref(), Trees.fingerprint(stored)));
  }

  private Optional<JsonNode> create(Desired desired, RuleSettings settings) {
    desired.source().ifPresent(this::markAsSource);
    try {
      JsonNode created =
          settings.usesServerSideApply()
              ? resources.apply(desired.resource())
              : resources.create(desired.resource());
      LOG.log(Level.DEBUG, "generated {0}", desired.ref());
      return Optional.of(created);
    } catch (ApiException e) {
      if (e.isNamespaceTerminating()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private JsonNode correct(JsonNode stored, Desired desired, RuleSettings settings) {
    ObjectNode corrected = desired.over(stored);
    if (Trees.isTerminating(stored) || corrected.equals(stored)) {
      return stored;
    }
    try {
      return settings.usesServerSideApply()
          ? resources.apply(desired.resource())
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

  /** Deletes a generated resource, unless its name has passed to someone else's. */
  void delete(Generation.Target target) {
    resources
        .find(target.ref())
        .filter(target::owns)
        .ifPresent(stored -> resources.deleteUnchanged(stored, "Background"));
    forget(target.ref());
  }
}
