package dev.pratique.cel.internal.language.value;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A value of a library's own type, such as a quantity. Its {@code equals} is CEL's {@code ==}. */
public interface OpaqueValue {
  /** Returns the name by which signatures refer to the type. */
  String typeName();

  /** Returns how many characters the value holds, if nothing bounds that. */
  default int length() {
    return 0;
  }

  /** Returns the value as JSON, if it has such a form. */
  default @Nullable JsonNode toJson() {
    return null;
  }
}
