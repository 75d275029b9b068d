package dev.pratique.image.internal.verify;

import dev.pratique.Deadline;
import dev.pratique.internal.extension.environment.Environment;
import java.time.Instant;

/** The time of an evaluation, and when its answer is due. */
public record Requester(Instant now, Deadline deadline) {
  public static Requester of(Environment environment) {
    return new Requester(environment.now(), environment.budget().deadline());
  }
}
