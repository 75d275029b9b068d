package dev.pratique.internal.extension;

/**
 * One reason why a rule fails, by which a baseline tells it from the others. It quotes no value.
 *
 * @param path the field at fault, or else the element of a loop; empty if neither is known
 * @param condition the part of the rule that objects; empty if the rule has no parts
 */
public record Ground(String path, String condition) {
  /** Listing stops here, so that a report on a huge resource still fits in memory. */
  public static final int MOST_PER_RULE = 5_000;
}
