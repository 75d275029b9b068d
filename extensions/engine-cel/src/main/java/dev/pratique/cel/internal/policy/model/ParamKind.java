package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import org.jspecify.annotations.Nullable;

/** The kind of a policy's parameters. */
public record ParamKind(String apiVersion, String kind) {
  static @Nullable ParamKind read(Field field) {
    if (!field.isPresent()) {
      return null;
    }
    if (!field.get("apiVersion").hasContent() || !field.get("kind").hasContent()) {
      field.error(
          Code.MISSING_FIELD, "`paramKind` does not name a kind", "give `apiVersion` and `kind`");
    }
    return new ParamKind(field.get("apiVersion").text(), field.get("kind").text());
  }
}
