package dev.pratique.internal.value.image;

import java.util.Locale;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What the parts of an image's name may look like, by the rules of the distribution registry. */
final class ImageGrammar {
  static final String MALFORMED = "invalid reference format";

  private static final int LONGEST_PATH = 255;
  private static final int LONGEST_TAG = 128;
  private static final int SHORTEST_HASH = 32;

  private ImageGrammar() {}

  /** Returns what is wrong with the parts, or null if nothing is. */
  static @Nullable String problem(
      String registry, String path, @Nullable String tag, @Nullable String digest) {
    // A first component such as `a_b.c` is no host name, yet is accepted as the start of a path.
    if (!(isHost(registry) || isPath(registry))
        || (tag != null && !isTag(tag))
        || (digest != null && !isDigest(digest))) {
      return MALFORMED;
    }
    if (!isPath(path)) {
      return isPath(path.toLowerCase(Locale.ROOT))
          ? "repository name must be lowercase"
          : MALFORMED;
    }
    if (path.length() > LONGEST_PATH) {
      return "repository name must not be more than 255 characters";
    }
    return digest == null ? null : digestProblem(digest);
  }

  private static boolean isHost(String authority) {
    int colon = authority.lastIndexOf(':');
    int end = colon > authority.lastIndexOf(']') ? colon : authority.length();
    if (end == colon
        && !consistsOf(authority, end + 1, authority.length(), ImageGrammar::isDigit)) {
      return false;
    }
    if (authority.startsWith("[")) {
      return authority.charAt(end - 1) == ']'
          && consistsOf(authority, 1, end - 1, c -> c == ':' || isHex(c));
    }
    char previous = '.';
    for (int i = 0; i < end; i++) {
      char c = authority.charAt(i);
      boolean fits =
          isAlphanumeric(c)
              || (c == '-' && previous != '.')
              || (c == '.' && isAlphanumeric(previous));
      if (!fits) {
        return false;
      }
      previous = c;
    }
    return isAlphanumeric(previous);
  }

  /** Lower-case words, joined by one slash, one dot, one or two underscores, or any dashes. */
  private static boolean isPath(String path) {
    int separators = 0;
    for (int i = 0; i < path.length(); i++) {
      char c = path.charAt(i);
      if (isDigit(c) || (c >= 'a' && c <= 'z')) {
        separators = 0;
        continue;
      }
      int most =
          switch (c) {
            case '/', '.' -> 1;
            case '_' -> 2;
            case '-' -> Integer.MAX_VALUE;
            default -> 0;
          };
      if (i == 0 || ++separators > most || (separators > 1 && path.charAt(i - 1) != c)) {
        return false;
      }
    }
    return !path.isEmpty() && separators == 0;
  }

  private static boolean isTag(String tag) {
    return tag.length() <= LONGEST_TAG
        && consistsOf(tag, 0, tag.length(), c -> isAlphanumeric(c) || "_.-".indexOf(c) >= 0)
        && tag.charAt(0) != '.'
        && tag.charAt(0) != '-';
  }

  private static boolean isDigest(String digest) {
    int colon = digest.indexOf(':');
    return consistsOf(digest, 0, colon, c -> isAlphanumeric(c) || "-_+.".indexOf(c) >= 0)
        && digest.length() - colon > SHORTEST_HASH
        && consistsOf(digest, colon + 1, digest.length(), ImageGrammar::isHex);
  }

  private static @Nullable String digestProblem(String digest) {
    int colon = digest.indexOf(':');
    int hashLength =
        switch (digest.substring(0, colon)) {
          case "sha256" -> 64;
          case "sha384" -> 96;
          case "sha512" -> 128;
          default -> 0;
        };
    if (hashLength == 0) {
      return "unsupported digest algorithm";
    }
    if (digest.length() - colon - 1 != hashLength) {
      return "invalid checksum digest length";
    }
    return digest.toLowerCase(Locale.ROOT).equals(digest) ? null : "invalid checksum digest format";
  }

  private static boolean consistsOf(String text, int from, int to, IntPredicate allowed) {
    for (int i = from; i < to; i++) {
      if (!allowed.test(text.charAt(i))) {
        return false;
      }
    }
    return from < to;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isHex(int c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
  }

  private static boolean isAlphanumeric(int c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }
}
