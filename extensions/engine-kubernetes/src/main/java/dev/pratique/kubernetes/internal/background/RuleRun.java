package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.client.ApiException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What came of running a generate or mutate-existing rule once. Not thread-safe. */
public final class RuleRun {
  private static final Logger LOG = System.getLogger(RuleRun.class.getName());

  private final Rule rule;
  private final TriggerRequest trigger;
  private final List<RuleResult> results;
  private final List<JsonNode> written = new ArrayList<>();
  private @Nullable String problem;

  public RuleRun(Rule rule, TriggerRequest trigger, List<RuleResult> results) {
    this.rule = rule;
    this.trigger = trigger;
    this.results = results;
  }

  /** Makes the rule's writes, and tells the observer of the run whether or not they succeed. */
  public <T> void write(Collection<T> pieces, Consumer<T> write, Consumer<RuleRun> observer) {
    try {
      Attempts.each(pieces, piece -> attempt(() -> write.accept(piece)));
    } finally {
      observer.accept(this);
    }
  }

  private void attempt(Runnable write) {
    try {
      write.run();
    } catch (NamespaceBoundary.Crossed e) {
      LOG.log(Level.WARNING, "{0}: {1}", RuleId.of(rule), e.getMessage());
      problem = e.getMessage();
    } catch (RuntimeException e) {
      RuntimeException failure = involvesSecret() ? SecretText.withheld(e) : e;
      // A conflict is tried again at once, and is nobody's concern.
      if (!(e instanceof ApiException refusal && refusal.isConflict())) {
        problem = String.valueOf(failure.getMessage());
      }
      throw failure;
    }
  }

  private boolean involvesSecret() {
    return results.stream()
        .anyMatch(
            result ->
                SecretText.isInvolved(result, trigger.resource())
                    || result.changes().stream()
                        .map(ResourceChange::desired)
                        .anyMatch(Outlines::isSecret));
  }

  /** Notes a resource that the run has created or changed. */
  public void wrote(JsonNode resource) {
    written.add(Outlines.identity(resource));
  }

  public Rule rule() {
    return rule;
  }

  public TriggerRequest trigger() {
    return trigger;
  }

  public List<RuleResult> results() {
    return results;
  }

  /** Returns the identities of the resources that were created or changed. */
  public List<JsonNode> written() {
    return written;
  }

  /** Returns why a write failed, if one did. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }
}
