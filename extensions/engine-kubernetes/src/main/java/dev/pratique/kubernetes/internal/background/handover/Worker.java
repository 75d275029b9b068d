package dev.pratique.kubernetes.internal.background.handover;

import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.WriteTimes;
import dev.pratique.kubernetes.internal.client.Ref;
import java.util.function.Consumer;

/** Does its part of the work that admitted requests leave. */
public interface Worker {
  /** Returns the work of one request. It is called again, with a newer trigger, if it throws. */
  Consumer<TriggerRequest> workFor(WorkItem item);

  /**
   * Returns whether the next leader would run a rule without being told, for a resource that shows
   * this {@linkplain WriteTimes time of writing}.
   */
  default boolean wouldCatchUp(RuleId rule, Ref resource, long writtenAt) {
    return false;
  }
}
