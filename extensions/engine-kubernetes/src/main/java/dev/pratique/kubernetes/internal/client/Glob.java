package dev.pratique.kubernetes.internal.client;

import dev.pratique.Rule;

/** The wildcards {@code *} and {@code ?} in the names of a {@link Rule.Trigger}. */
public final class Glob {
  private Glob() {}

  /** Returns whether a trigger stands for kinds that nobody has named. */
  public static boolean isAnyKind(Rule.Trigger trigger) {
    return trigger.kind().equals("*") && trigger.resource().equals("*");
  }

  public static boolean matches(String glob, String text) {
    int inGlob = 0;
    int inText = 0;
    int afterStar = -1;
    int starCoversTo = 0;
    while (inText < text.length()) {
      char next = inGlob < glob.length() ? glob.charAt(inGlob) : '\0';
      if (next == '*') {
        afterStar = ++inGlob;
        starCoversTo = inText;
      } else if (next == '?' || next == text.charAt(inText)) {
        inGlob++;
        inText++;
      } else if (afterStar >= 0) {
        inGlob = afterStar;
        inText = ++starCoversTo;
      } else {
        return false;
      }
    }
    return glob.chars().skip(inGlob).allMatch(rest -> rest == '*');
  }
}
