package dev.pratique.offline.check;

import dev.pratique.Incubating;
import dev.pratique.Policy;
import java.util.Optional;
import java.util.stream.Stream;

/** The values of a policy's {@code policies.kyverno.io/severity} annotation, from least to most. */
@Incubating
public enum Severity {
  /** {@code info}. */
  INFO,
  /** {@code low}. */
  LOW,
  /** {@code medium}. */
  MEDIUM,
  /** {@code high}. */
  HIGH,
  /** {@code critical}. */
  CRITICAL;

  /** Returns the severity that a policy states; nothing if it states none of these. */
  public static Optional<Severity> of(Policy policy) {
    String stated = policy.annotations().getOrDefault("policies.kyverno.io/severity", "").strip();
    return Stream.of(values()).filter(each -> each.name().equalsIgnoreCase(stated)).findFirst();
  }
}
