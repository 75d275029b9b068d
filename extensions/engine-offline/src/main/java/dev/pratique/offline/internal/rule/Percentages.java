package dev.pratique.offline.internal.rule;

/** Checks the coverage that a caller asks for. */
public final class Percentages {
  private Percentages() {}

  public static double checked(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("coverage is a percentage from 0 to 100, not " + percent);
    }
    return percent;
  }
}
