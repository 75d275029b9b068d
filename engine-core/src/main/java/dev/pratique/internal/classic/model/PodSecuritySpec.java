package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A {@code validate.podSecurity}.
 *
 * @param level {@code baseline}, {@code restricted} or {@code privileged}
 * @param version such as {@code v1.29} or {@code latest}; may be empty
 */
public record PodSecuritySpec(
    Field source, String level, String version, List<ControlExclusion> exclusions)
    implements CheckSpec {

  /** An entry of {@code exclude}, or of an exception's {@code podSecurity}. */
  public record ControlExclusion(
      Field source, Field controlName, TextList images, Field restrictedField, TextList values) {
    static ControlExclusion read(Field entry) {
      return new ControlExclusion(
          entry,
          entry.get("controlName"),
          new TextList(entry.get("images")),
          entry.get("restrictedField"),
          new TextList(entry.get("values")));
    }
  }

  static PodSecuritySpec read(Field standard) {
    return new PodSecuritySpec(
        standard,
        standard.get("level").text(),
        standard.get("version").text(),
        Fields.each(standard.get("exclude"), ControlExclusion::read));
  }
}
