package dev.pratique.internal.value.go;

import com.google.common.base.CharMatcher;
import java.util.List;

/** Finds the elements of a Go time layout. */
final class TimeLayout {
  // Where one element begins another, the longer comes first.
  private static final List<String> ELEMENTS =
      List.of(
          "January",
          "Jan",
          "Monday",
          "Mon",
          "MST",
          "002",
          "01",
          "02",
          "03",
          "04",
          "05",
          "06",
          "15",
          "1",
          "2006",
          "2",
          "__2",
          "_2",
          "3",
          "4",
          "5",
          "PM",
          "pm",
          "-070000",
          "-07:00:00",
          "-0700",
          "-07:00",
          "-07",
          "Z070000",
          "Z07:00:00",
          "Z0700",
          "Z07:00",
          "Z07");

  private TimeLayout() {}

  /** Returns the element that starts at an index, or nothing if the layout has plain text there. */
  static String elementAt(String layout, int at) {
    char first = layout.charAt(at);
    if (first == '.' || first == ',') {
      return fractionAt(layout, at);
    }
    for (String element : ELEMENTS) {
      if (element.charAt(0) == first && layout.startsWith(element, at)) {
        int end = at + element.length();
        boolean beginsWord =
            (element.equals("Jan") || element.equals("Mon"))
                && end < layout.length()
                && layout.charAt(end) >= 'a'
                && layout.charAt(end) <= 'z';
        return beginsWord || layout.startsWith("_2006", at) ? "" : element;
      }
    }
    return "";
  }

  /** Returns the first element at or after an index; nothing if there is none. */
  static String nextElement(String layout, int from) {
    String element = "";
    for (int at = from; at < layout.length() && element.isEmpty(); at++) {
      element = elementAt(layout, at);
    }
    return element;
  }

  static boolean isFraction(String element) {
    return element.startsWith(".") || element.startsWith(",");
  }

  private static String fractionAt(String layout, int at) {
    String digits = layout.substring(at + 1, GoNumbers.endOfDigits(layout, at + 1));
    boolean isUniform =
        CharMatcher.is('0').matchesAllOf(digits) || CharMatcher.is('9').matchesAllOf(digits);
    return !digits.isEmpty() && isUniform ? layout.charAt(at) + digits : "";
  }
}
