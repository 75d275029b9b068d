package dev.pratique.internal.classic.validate.podsecurity;

import dev.pratique.internal.value.json.Json;
import java.util.Collection;
import java.util.List;

/**
 * A field that breaks a control.
 *
 * @param field the path in a Pod, as exclusions and messages spell it
 * @param values what is forbidden in the field; none if it is missing or the field itself is
 */
record FieldFinding(Holder holder, String field, Kind kind, List<String> values) {
  private static final String ANNOTATION = "metadata.annotations[";

  enum Kind {
    MISSING,
    VALUE,
    ELEMENTS
  }

  static FieldFinding missing(Holder holder, String setting) {
    return new FieldFinding(holder, settingPath(holder, setting), Kind.MISSING, List.of());
  }

  /** Finds fault with a field of the security context. */
  static FieldFinding setting(Holder holder, String setting, String value) {
    return of(holder, settingPath(holder, setting), value);
  }

  static FieldFinding elements(Holder holder, String setting, Collection<String> values) {
    return new FieldFinding(
        holder, settingPath(holder, setting), Kind.ELEMENTS, List.copyOf(values));
  }

  /** Finds fault with a field of the container or the spec itself. */
  static FieldFinding field(Holder holder, String field, String value) {
    return of(holder, holder.path() + "." + field, value);
  }

  static FieldFinding annotation(Pod pod, String key, String value) {
    return of(pod.spec(), ANNOTATION + key + "]", value);
  }

  private static FieldFinding of(Holder holder, String field, String value) {
    return new FieldFinding(
        holder, field, Kind.VALUE, value.isEmpty() ? List.of() : List.of(value));
  }

  private static String settingPath(Holder holder, String setting) {
    return holder.path() + ".securityContext." + setting;
  }

  boolean isAnnotation() {
    return field.startsWith(ANNOTATION);
  }

  /** Returns the field with {@code *} for every number, as {@code restrictedField} names it. */
  String restrictedField() {
    StringBuilder general = new StringBuilder(field.length());
    boolean inNumber = false;
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      boolean digit = c >= '0' && c <= '9';
      if (!digit || !inNumber) {
        general.append(digit ? '*' : c);
      }
      inNumber = digit;
    }
    return general.toString();
  }

  String pointer(Pod pod) {
    if (isAnnotation()) {
      String key = field.substring(ANNOTATION.length(), field.length() - 1);
      return Json.pointer("/" + pod.prefix().replace('.', '/') + "metadata/annotations", key);
    }
    return "/" + (pod.prefix() + field).replace('.', '/').replace('[', '/').replace("]", "");
  }

  /** Returns the field as Kyverno names it, which for an annotation is the same in every kind. */
  String reportedField(Pod pod) {
    return (isAnnotation() ? "spec.template." : pod.prefix()) + field;
  }

  /** Returns what follows the field's name in Kyverno's message. */
  String complaint() {
    if (values.isEmpty()) {
      return kind == Kind.MISSING ? ": Required value" : ": Forbidden";
    }
    String found = String.join(" ", values);
    return " is forbidden, forbidden values found: "
        + (kind == Kind.ELEMENTS ? "[" + found + "]" : found);
  }

  /** Returns what is wrong with the field, for a violation. */
  String explanation() {
    if (kind == Kind.MISSING || values.equals(List.of("nil"))) {
      return "the field is required";
    }
    return values.isEmpty() ? "the field is forbidden" : "found " + String.join(", ", values);
  }
}
