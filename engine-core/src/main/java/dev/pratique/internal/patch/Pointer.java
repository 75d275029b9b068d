package dev.pratique.internal.patch;

import java.util.ArrayList;
import java.util.List;

/** An RFC 6901 JSON Pointer, as it was written and as the keys it names. */
record Pointer(String text, List<String> keys) {
  static final String END_OF_LIST = "-";
  static final int NO_INDEX = Integer.MIN_VALUE;

  static boolean isValid(String text) {
    return text.isEmpty() || text.charAt(0) == '/';
  }

  static Pointer parse(String text) {
    List<String> keys = new ArrayList<>();
    for (int start = 1; start <= text.length(); ) {
      int slash = text.indexOf('/', start);
      int end = slash < 0 ? text.length() : slash;
      keys.add(text.substring(start, end).replace("~1", "/").replace("~0", "~"));
      start = end + 1;
    }
    return new Pointer(text, keys);
  }

  /** Reads a key as a signed number, clamped to the range of an index; else {@link #NO_INDEX}. */
  static int index(String key) {
    boolean negative = key.startsWith("-");
    int start = negative || key.startsWith("+") ? 1 : 0;
    if (start == key.length()) {
      return NO_INDEX;
    }
    long value = 0;
    for (int i = start; i < key.length(); i++) {
      char digit = key.charAt(i);
      if (digit < '0' || digit > '9') {
        return NO_INDEX;
      }
      value = Math.min(value * 10 + (digit - '0'), Integer.MAX_VALUE);
    }
    return (int) (negative ? -value : value);
  }

  boolean isRoot() {
    return keys.isEmpty();
  }

  String lastKey() {
    return keys.get(keys.size() - 1);
  }
}
