package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads, writes and compares the JSON of resources. */
public final class Trees {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static final long BYTES_PER_VALUE = 80;

  private Trees() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static JsonNode of(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static <T> T convert(JsonNode tree, Class<T> type) {
    return MAPPER.convertValue(tree, type);
  }

  /** Parses JSON, or throws {@link UncheckedIOException}. */
  public static JsonNode parse(byte[] json) {
    try {
      return TreeReader.read(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytes(JsonNode tree) {
    try {
      return MAPPER.writeValueAsBytes(tree);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns about how many bytes of heap a tree takes. */
  public static long heapSize(JsonNode tree) {
    long size = BYTES_PER_VALUE + (tree.isPojo() ? tree.toString() : tree.asText()).length();
    for (Map.Entry<String, JsonNode> field : tree.properties()) {
      size += BYTES_PER_VALUE + field.getKey().length();
    }
    for (JsonNode child : tree) {
      size += heapSize(child);
    }
    return size;
  }

  /** Returns the object in a field, which is made if it is not there. */
  public static ObjectNode child(ObjectNode parent, String field) {
    return parent.get(field) instanceof ObjectNode child ? child : parent.putObject(field);
  }

  /** Returns a text field of {@code metadata}; empty if it is not there. */
  public static String metadata(JsonNode resource, String field) {
    return resource.path("metadata").path(field).asText("");
  }

  public static String uid(JsonNode resource) {
    return metadata(resource, "uid");
  }

  public static String label(JsonNode resource, String key) {
    return resource.path("metadata").path("labels").path(key).asText("");
  }

  public static boolean isTerminating(JsonNode resource) {
    return !metadata(resource, "deletionTimestamp").isEmpty();
  }

  /** Returns when a resource was stored; nothing if it never was. */
  public static Optional<Instant> created(JsonNode resource) {
    String time = metadata(resource, "creationTimestamp");
    return time.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(time));
  }

  /** Returns whether the whole has all that the part has, and perhaps more fields. */
  public static boolean includes(JsonNode whole, JsonNode part) {
    if (part.isObject()) {
      return part.properties().stream()
          .allMatch(field -> includes(whole.path(field.getKey()), field.getValue()));
    }
    if (part.isArray()) {
      return whole.size() == part.size()
          && IntStream.range(0, part.size()).allMatch(i -> includes(whole.path(i), part.get(i)));
    }
    return part.isNull() || whole.asText().equals(part.asText());
  }

  /** Returns a hash of what users write: all but the status and the server's bookkeeping. */
  public static String fingerprint(JsonNode resource) {
    ObjectNode written = object();
    resource.properties().forEach(field -> written.set(field.getKey(), field.getValue()));
    written.remove(List.of("status", "metadata"));
    for (String field : List.of("uid", "labels", "annotations")) {
      JsonNode value = resource.path("metadata").path(field);
      if (value.isTextual() || !value.isEmpty()) {
        child(written, "metadata").set(field, value);
      }
    }
    return hash(written);
  }

  /** Returns 32 hexadecimal digits that depend on the content, not on the order of fields. */
  public static String hash(JsonNode tree) {
    Hasher hasher = Hashing.sha256().newHasher();
    feed(hasher, tree);
    return hasher.hash().toString().substring(0, 32);
  }

  private static void feed(Hasher hasher, JsonNode tree) {
    hasher.putUnencodedChars(tree.getNodeType().name()).putInt(tree.size());
    if (tree.isObject()) {
      tree.properties().stream()
          .sorted(Map.Entry.comparingByKey())
          .forEach(field -> feed(feed(hasher, field.getKey()), field.getValue()));
    } else if (tree.isArray()) {
      tree.forEach(element -> feed(hasher, element));
    } else {
      feed(hasher, tree.isPojo() ? tree.toString() : tree.asText());
    }
  }

  private static Hasher feed(Hasher hasher, String text) {
    return hasher.putInt(text.length()).putUnencodedChars(text);
  }
}
