package dev.pratique.internal.value.kind;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What the author of a CRD may have chosen as its plural. Only the CRD can say which it is. */
public final class Plurals {
  /** English endings that change, each with what it becomes. */
  private static final List<String> IRREGULAR =
      List.of(
          "y:ies",
          "ex:ices",
          "ix:ices",
          "is:es",
          "us:i",
          "us:era",
          "us:ora",
          "um:a",
          "on:a",
          "a:ae",
          "ma:mata",
          "f:ves",
          "fe:ves",
          "z:zzes",
          "man:men",
          "person:people",
          "child:children",
          "ouse:ice",
          "oose:eese",
          "foot:feet",
          "tooth:teeth");

  private Plurals() {}

  /** Returns the plural that Kubernetes' clients guess. */
  public static String regular(String kind) {
    String singular = kind.toLowerCase(Locale.ROOT);
    if (singular.endsWith("s")
        || singular.endsWith("x")
        || singular.endsWith("ch")
        || singular.endsWith("sh")) {
      return singular + "es";
    }
    boolean consonantAndY =
        singular.length() > 1
            && singular.endsWith("y")
            && "aeiou".indexOf(singular.charAt(singular.length() - 2)) < 0;
    return consonantAndY ? singular.substring(0, singular.length() - 1) + "ies" : singular + "s";
  }

  /** Returns the regular plural, then the others, among them the name itself, as for Redis. */
  static Set<String> possible(String kind) {
    String singular = kind.toLowerCase(Locale.ROOT);
    Set<String> plurals =
        new LinkedHashSet<>(List.of(regular(kind), singular, singular + "s", singular + "es"));
    for (String change : IRREGULAR) {
      int colon = change.indexOf(':');
      if (singular.regionMatches(singular.length() - colon, change, 0, colon)) {
        plurals.add(singular.substring(0, singular.length() - colon) + change.substring(colon + 1));
      }
    }
    return plurals;
  }
}
