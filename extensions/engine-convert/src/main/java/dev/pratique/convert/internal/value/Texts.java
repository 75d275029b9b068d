package dev.pratique.convert.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.internal.value.go.GoText;

/** Reads values as the texts that the classic dialect makes of them. */
public final class Texts {
  private Texts() {}

  /** Returns the text of a text, a number or a boolean that is set. */
  public static Cel of(Value value) {
    JsonNode known = value.cel().constant();
    if (known != null && !known.isNull()) {
      return Cel.of(known.isTextual() ? known.textValue() : GoText.json(known));
    }
    return value.type().is(Type.Sort.TEXT) ? value.cel() : Cel.call("string", value.cel());
  }

  /** Returns whether a value that is set is a text. */
  public static Cel isText(Value value) {
    JsonNode known = value.cel().constant();
    if (known != null && !known.isNull()) {
      return Cel.of(known.isTextual());
    }
    return value.type().isMixed()
        ? Cel.call("type", value.cel()).eq(Cel.name("string"))
        : Cel.of(value.type().is(Type.Sort.TEXT));
  }
}
