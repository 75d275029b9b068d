package dev.pratique.cel.internal.policy.model;

import dev.pratique.Manifest;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;

/**
 * A PolicyException of {@code policies.kyverno.io}.
 *
 * @param namespace empty if it states none
 * @param reportsPass whether a policy that it lifts is reported as passed, not skipped
 * @param priority the highest one among several exceptions says what is reported
 */
public record ExceptionSpec(
    Manifest manifest,
    String name,
    String namespace,
    List<PolicyRef> policies,
    List<NamedExpression> matchConditions,
    List<String> images,
    List<String> allowedValues,
    boolean reportsPass,
    int priority,
    Optional<Instant> expiresAt) {

  /** An entry of {@code policyRefs}. */
  public record PolicyRef(String kind, String name) {}

  public static ExceptionSpec read(Field document) {
    Field metadata = document.get("metadata");
    Field spec = document.get("spec");
    return new ExceptionSpec(
        document.manifest(),
        metadata.get("name").text(),
        metadata.get("namespace").text(),
        spec.get("policyRefs").elements().stream()
            .map(each -> new PolicyRef(each.get("kind").text(), each.get("name").text()))
            .toList(),
        NamedExpression.readConditions(spec.get("matchConditions")),
        spec.get("images").texts(),
        spec.get("allowedValues").texts(),
        spec.get("reportResult").text().equals("pass"),
        readPriority(metadata.get("labels").get("polex.kyverno.io/priority")),
        readTime(spec.get("expiresAt")));
  }

  private static int readPriority(Field label) {
    try {
      return Integer.parseInt(label.textOr("0"));
    } catch (NumberFormatException e) {
      label.warning(
          Code.INVALID_VALUE,
          "the priority `" + label.text() + "` is no whole number, and counts as 0",
          "write a number such as \"10\"");
      return 0;
    }
  }

  private static Optional<Instant> readTime(Field time) {
    try {
      return time.isPresent()
          ? Optional.of(OffsetDateTime.parse(time.text()).toInstant())
          : Optional.empty();
    } catch (DateTimeParseException e) {
      time.error(
          Code.INVALID_VALUE,
          "`" + time.text() + "` is not a time in the form of RFC 3339",
          "write one such as `2030-01-31T12:00:00Z`");
      return Optional.of(Instant.MIN);
    }
  }

  public String qualifiedName() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  /** Returns whether it lifts a policy whole, instead of handing it images or values. */
  public boolean isFull() {
    return images.isEmpty() && allowedValues.isEmpty();
  }
}
