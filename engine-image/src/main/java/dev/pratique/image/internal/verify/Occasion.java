package dev.pratique.image.internal.verify;

import dev.pratique.Deadline;
import dev.pratique.internal.extension.environment.Environment;
import java.time.Instant;

/** The time of an evaluation, and when its answer is due. */
public record Occasion(Instant now, Deadline deadline) {
  public static Occasion of(Environment environment) {
    return new Occasion(environment.now(), environment.budget().deadline());
  }
}
