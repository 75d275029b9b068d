package dev.pratique.kubernetes.internal.client;

import java.util.regex.Pattern;

/** The API server's rules for names and label values. */
public final class ResourceNames {
  private static final int LONGEST_LABEL = 63;
  private static final int LONGEST_NAME = 253;
  private static final int HASH_DIGITS = 8;
  private static final String PART = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern DNS_LABEL = Pattern.compile(PART);
  private static final Pattern DNS_NAME = Pattern.compile(PART + "(\\." + PART + ")*");
  private static final Pattern LABEL_VALUE = Pattern.compile("(\\p{Alnum}([-\\w.]*\\p{Alnum})?)?");

  private ResourceNames() {}

  public static boolean isDnsLabel(String name) {
    return name.length() <= LONGEST_LABEL && DNS_LABEL.matcher(name).matches();
  }

  public static boolean isDnsName(String name) {
    return name.length() <= LONGEST_NAME && DNS_NAME.matcher(name).matches();
  }

  /** Returns the name of a namespace or Service, or throws {@link IllegalArgumentException}. */
  public static String requireDnsLabel(String what, String name) {
    return require(isDnsLabel(name), what, name);
  }

  /** Returns the name of most other resources, or throws {@link IllegalArgumentException}. */
  public static String requireDnsName(String what, String name) {
    return require(isDnsName(name), what, name);
  }

  private static String require(boolean valid, String what, String name) {
    if (!valid) {
      throw new IllegalArgumentException("`" + name + "` cannot be the name of a " + what);
    }
    return name;
  }

  /** Returns the text if a label can hold it, and otherwise what fits of it with a hash. */
  public static String labelValue(String text) {
    if (text.length() <= LONGEST_LABEL && LABEL_VALUE.matcher(text).matches()) {
      return text;
    }
    return completed((text + "-").replaceAll("\\P{Alnum}+", "-").replaceFirst("^-", ""), text);
  }

  /** Returns a name that is short enough for any kind, and always the same for one seed. */
  public static String completed(String prefix, String seed) {
    return prefix.substring(0, Math.min(prefix.length(), LONGEST_LABEL - HASH_DIGITS))
        + Trees.hash(Trees.of(seed)).substring(0, HASH_DIGITS);
  }
}
