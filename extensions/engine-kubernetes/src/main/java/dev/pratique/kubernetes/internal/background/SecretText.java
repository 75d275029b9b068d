package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.client.ApiException;

/**
 * Keeps what a Secret holds out of reports, Events and the log, which more people may read. A rule
 * can cut or encode a value at will, so nothing is searched for: text is withheld for where it may
 * have come from.
 */
public final class SecretText {
  public static final String WITHHELD = "withheld, since it may quote a Secret";

  private SecretText() {}

  /** Returns whether a rule had a Secret before it, as its resource or from a data source. */
  public static boolean isInvolved(RuleResult result, JsonNode resource) {
    return result.readSecret() || Outlines.isSecret(resource);
  }

  /** Returns the message of a result on a resource. That of a pass is the engine's own. */
  public static String messageOf(RuleResult result, JsonNode resource) {
    return result.status() != Status.PASS && isInvolved(result, resource)
        ? WITHHELD
        : result.message();
  }

  /** Returns the failure of a write without its text, in which a refusal may quote any field. */
  static RuntimeException withheld(RuntimeException failure) {
    return failure instanceof ApiException refusal
        ? refusal.withoutText()
        : new IllegalStateException(failure.getClass().getSimpleName() + ": " + WITHHELD);
  }
}
