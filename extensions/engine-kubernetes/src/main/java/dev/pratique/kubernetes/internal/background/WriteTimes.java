package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Instant;
import java.util.OptionalLong;

/** Reads from a stored resource when it was written, in seconds since the epoch. */
public final class WriteTimes {
  private WriteTimes() {}

  public static long created(JsonNode resource) {
    return Trees.created(resource).orElse(Instant.EPOCH).getEpochSecond();
  }

  /**
   * Returns the last time that anyone but this controller set a field other than through a
   * subresource. The API server notes no time for an update that only removes fields.
   */
  public static long lastWritten(JsonNode resource) {
    long last = created(resource);
    for (JsonNode writer : resource.at("/metadata/managedFields")) {
      if (writer.hasNonNull("time")
          && writer.path("subresource").asText("").isEmpty()
          && !writer.path("manager").asText().equals(Resources.FIELD_MANAGER)) {
        last = Math.max(last, parse(writer.path("time").asText()));
      }
    }
    return last;
  }

  /** Returns when the deletion of a resource was asked for, if it had to wait. */
  public static OptionalLong deletionRequested(JsonNode resource) {
    return Trees.isTerminating(resource)
        ? OptionalLong.of(
            parse(Trees.metadata(resource, "deletionTimestamp"))
                - resource.at("/metadata/deletionGracePeriodSeconds").asLong())
        : OptionalLong.empty();
  }

  private static long parse(String time) {
    return Instant.parse(time).getEpochSecond();
  }
}
