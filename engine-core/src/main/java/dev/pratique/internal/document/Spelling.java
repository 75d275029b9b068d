package dev.pratique.internal.document;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the name that an author probably meant. */
public final class Spelling {
  private Spelling() {}

  /** Returns the nearest name, if it is near enough to be a slip. */
  public static Optional<String> nearest(String written, Collection<String> names) {
    String lower = written.toLowerCase(Locale.ROOT);
    int least = Math.max(1, Math.min(4, written.length() / 3)) + 1;
    String nearest = null;
    for (String name : names) {
      if (Math.abs(name.length() - written.length()) <= least) {
        int distance = distance(lower, name.toLowerCase(Locale.ROOT));
        boolean isCloserInCase =
            nearest != null && distance(written, name) < distance(written, nearest);
        if (distance < least || (distance == least && isCloserInCase)) {
          least = distance;
          nearest = name;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** Returns whether a name is so near to another that it is hardly a name of its own. */
  public static boolean isSlipOf(String written, String name) {
    int most = written.length() < 10 ? 1 : 2;
    return Math.abs(name.length() - written.length()) <= most
        && distance(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)) <= most;
  }

  /** Returns help that suggests the nearest name, or else lists them all. */
  public static String help(String written, Collection<String> names) {
    return nearest(written, names)
        .map(name -> "try `" + name + "`")
        .orElseGet(() -> "use one of " + list(names));
  }

  public static String list(Collection<String> names) {
    return names.stream().collect(Collectors.joining("`, `", "`", "`"));
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String left, String right) {
    int[][] costs = new int[left.length() + 1][right.length() + 1];
    for (int i = 0; i <= left.length(); i++) {
      for (int j = 0; j <= right.length(); j++) {
        if (i == 0 || j == 0) {
          costs[i][j] = i + j;
          continue;
        }
        int replaced = costs[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
        costs[i][j] = Math.min(replaced, Math.min(costs[i - 1][j], costs[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && left.charAt(i - 1) == right.charAt(j - 2)
            && left.charAt(i - 2) == right.charAt(j - 1)) {
          costs[i][j] = Math.min(costs[i][j], costs[i - 2][j - 2] + 1);
        }
      }
    }
    return costs[left.length()][right.length()];
  }
}
