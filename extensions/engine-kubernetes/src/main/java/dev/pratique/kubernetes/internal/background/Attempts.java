package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.client.Ref;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Does several pieces of work, of which one that fails holds up no other. */
public final class Attempts {
  private static final Logger LOG = System.getLogger(Attempts.class.getName());

  private Attempts() {}

  /** Tries each, and then throws the first failure. */
  public static <T> void each(Collection<T> pieces, Consumer<T> work) {
    eachAndKeepFailed(new ArrayList<>(pieces), work);
  }

  /** Tries each and removes those that succeed, so that a retry does not repeat them. */
  public static <T> void eachAndKeepFailed(List<T> pieces, Consumer<T> work) {
    RuntimeException first = null;
    for (Iterator<T> rest = pieces.iterator(); rest.hasNext(); ) {
      try {
        work.accept(rest.next());
        rest.remove();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /**
   * Returns a visitor that logs a resource which it cannot handle, so that a pass over its kind
   * goes on. An interrupt still ends the pass.
   */
  public static Consumer<JsonNode> isolated(Consumer<JsonNode> visitor) {
    return resource -> {
      try {
        visitor.accept(resource);
      } catch (RuntimeException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        LOG.log(Level.WARNING, "passing over {0}: {1}", Ref.of(resource), e.toString());
      }
    };
  }
}
