package dev.pratique.internal.value.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingMap;
import dev.pratique.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The fields of an object whose text has been checked, but is parsed only when somebody first looks
 * at them. Thread-safe.
 */
final class DeferredFields extends ForwardingMap<String, JsonNode> {
  private final Supplier<Map<String, JsonNode>> fields;

  private DeferredFields(byte[] object, Limits limits) {
    this.fields =
        Suppliers.memoize(
            () -> {
              Map<String, JsonNode> parsed = new LinkedHashMap<>();
              JsonText.parse(object, limits)
                  .properties()
                  .forEach(field -> parsed.put(field.getKey(), field.getValue()));
              return parsed;
            });
  }

  /**
   * Passes over the object that starts at the parser's token, and refuses all that reading it
   * would.
   *
   * @param source the UTF-8 that the parser reads, of which the result keeps a copy
   */
  static ObjectNode skip(JsonParser parser, byte[] source, Allowance allowance, int depth)
      throws IOException {
    int start = (int) parser.currentLocation().getByteOffset() - 1;
    allowance.countValue();
    allowance.checkDepth(depth);
    for (int inside = depth; inside >= depth; ) {
      JsonToken token = parser.nextToken();
      if (token.isStructEnd()) {
        inside--;
        continue;
      }
      allowance.countValue();
      if (token.isStructStart()) {
        allowance.checkDepth(++inside);
      } else if (token == JsonToken.VALUE_STRING) {
        parser.finishToken();
      }
    }
    byte[] object =
        Arrays.copyOfRange(source, start, (int) parser.currentLocation().getByteOffset());
    return new ObjectNode(JsonNodeFactory.instance, new DeferredFields(object, allowance.limits()));
  }

  @Override
  protected Map<String, JsonNode> delegate() {
    return fields.get();
  }
}
