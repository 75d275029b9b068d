package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.LabelSelector;
import org.jspecify.annotations.Nullable;

/**
 * Which resources are a policy's {@code params}.
 *
 * @param name empty if the selector picks them
 * @param namespace empty for that of the request
 */
public record ParamRef(
    String name, String namespace, LabelSelector selector, boolean mayBeMissing) {
  static @Nullable ParamRef read(Field field) {
    if (!field.isPresent()) {
      return null;
    }
    String name = field.get("name").text();
    if (name.isEmpty() != field.get("selector").isPresent()) {
      field.error(
          name.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "`paramRef` has "
              + (name.isEmpty() ? "neither `name` nor `selector`" : "both `name` and `selector`"),
          "give one of them");
    }
    return new ParamRef(
        name,
        field.get("namespace").text(),
        LabelSelector.compile(field.get("selector")),
        Choices.read(field.get("parameterNotFoundAction"), "an action", "Deny", "Allow")
            .equals("Allow"));
  }
}
