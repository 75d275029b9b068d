package dev.pratique.internal.value.semver;

import dev.pratique.internal.value.go.GoNumbers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version in the strict form of Semantic Versioning 2.0. Build metadata is dropped. */
public record Semver(long major, long minor, long patch, List<String> preRelease)
    implements Comparable<Semver> {
  public static final Semver ZERO = new Semver(0, 0, 0, List.of());

  /** Returns the version, or null if the text is not one; {@code v1.2.3} and 1.2 are not. */
  public static @Nullable Semver parse(String text) {
    int plus = text.indexOf('+');
    if (plus >= 0 && !split(text.substring(plus + 1)).stream().allMatch(Semver::isIdentifier)) {
      return null;
    }
    String version = plus < 0 ? text : text.substring(0, plus);
    int dash = version.indexOf('-');
    List<String> core = split(dash < 0 ? version : version.substring(0, dash));
    if (core.size() != 3) {
      return null;
    }
    List<String> preRelease = dash < 0 ? List.of() : split(version.substring(dash + 1));
    for (String part : preRelease) {
      if (!isIdentifier(part) || (isNumeric(part) && number(part) < 0)) {
        return null;
      }
    }
    long major = number(core.get(0));
    long minor = number(core.get(1));
    long patch = number(core.get(2));
    return major < 0 || minor < 0 || patch < 0 ? null : new Semver(major, minor, patch, preRelease);
  }

  private static List<String> split(String text) {
    return List.of(text.split("\\.", -1));
  }

  private static boolean isIdentifier(String part) {
    return !part.isEmpty()
        && part.chars().allMatch(c -> c == '-' || (c < 128 && Character.isLetterOrDigit(c)));
  }

  private static boolean isNumeric(String part) {
    return GoNumbers.endOfDigits(part, 0) == part.length();
  }

  /** Returns a number with no sign and no leading zero, or else -1. */
  private static long number(String part) {
    boolean padded = part.length() > 1 && part.charAt(0) == '0';
    Long number = isNumeric(part) && !padded ? GoNumbers.parseLong(part) : null;
    return number == null ? -1 : number;
  }

  @Override
  public int compareTo(Semver other) {
    if (major != other.major) {
      return Long.compare(major, other.major);
    }
    if (minor != other.minor) {
      return Long.compare(minor, other.minor);
    }
    if (patch != other.patch) {
      return Long.compare(patch, other.patch);
    }
    if (preRelease.isEmpty() || other.preRelease.isEmpty()) {
      return Boolean.compare(preRelease.isEmpty(), other.preRelease.isEmpty());
    }
    for (int i = 0; i < Math.min(preRelease.size(), other.preRelease.size()); i++) {
      int order = compareIdentifiers(preRelease.get(i), other.preRelease.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(preRelease.size(), other.preRelease.size());
  }

  private static int compareIdentifiers(String left, String right) {
    if (isNumeric(left) != isNumeric(right)) {
      return isNumeric(left) ? -1 : 1;
    }
    return isNumeric(left)
        ? Long.compare(number(left), number(right))
        : Integer.signum(left.compareTo(right));
  }

  @Override
  public String toString() {
    String core = major + "." + minor + "." + patch;
    return preRelease.isEmpty() ? core : core + "-" + String.join(".", preRelease);
  }
}
