package dev.pratique.image.internal.host;

import dev.pratique.Deadline;
import dev.pratique.internal.extension.environment.Environment;
import java.time.Instant;

/** Who asks about an image: with which rights, at what time, and how long it can wait. */
public record Requester(RegistryAccess access, Instant now, Deadline deadline) {
  public static Requester of(RegistryAccess access, Environment environment) {
    return new Requester(access, environment.now(), environment.budget().deadline());
  }

  public Requester withAccess(RegistryAccess other) {
    return new Requester(other, now, deadline);
  }
}
