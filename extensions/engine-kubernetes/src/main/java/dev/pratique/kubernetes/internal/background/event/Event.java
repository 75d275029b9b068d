package dev.pratique.kubernetes.internal.background.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/**
 * One thing to tell. Equal ones are counted in a single Event.
 *
 * @param subject a reference to the object that it is listed under
 * @param related a reference to another object, or a missing node
 */
record Event(
    JsonNode subject,
    JsonNode related,
    Reason reason,
    String action,
    String component,
    String message) {

  /** The most that the API server takes, in bytes, for the message of a current Event. */
  private static final int LONGEST_MESSAGE = 1024;

  enum Reason {
    VIOLATION("PolicyViolation", "Warning"),
    ERROR("PolicyError", "Warning"),
    APPLIED("PolicyApplied", "Normal"),
    SKIPPED("PolicySkipped", "Normal");

    private final String text;
    private final String type;

    Reason(String text, String type) {
      this.text = text;
      this.type = type;
    }
  }

  Event {
    message = shortened(message);
  }

  private static String shortened(String message) {
    ByteBuffer room = ByteBuffer.allocate(LONGEST_MESSAGE);
    if (!UTF_8.newEncoder().encode(CharBuffer.wrap(message), room, true).isOverflow()) {
      return message;
    }
    CharBuffer rest = CharBuffer.wrap(message);
    UTF_8.newEncoder().encode(rest, room.clear().limit(LONGEST_MESSAGE - 3), true);
    return message.substring(0, rest.position()) + "...";
  }

  ObjectNode toResource(int count, Instant now) {
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event = Trees.object().put("apiVersion", "v1").put("kind", "Event");
    // Kubernetes keeps the Events of cluster-scoped objects in `default`.
    event
        .putObject("metadata")
        .put("namespace", subject.path("namespace").asText("default"))
        .put(
            "name",
            ResourceNames.completed(subject.path("name").asText() + ".", UUID.randomUUID() + ""));
    event.set("involvedObject", subject);
    if (related.isObject()) {
      event.set("related", related);
    }
    event.putObject("source").put("component", component);
    return event
        .put("reportingComponent", component)
        .put("type", reason.type)
        .put("reason", reason.text)
        .put("action", action)
        .put("message", message)
        .put("count", count)
        .put("firstTimestamp", time)
        .put("lastTimestamp", time);
  }
}
