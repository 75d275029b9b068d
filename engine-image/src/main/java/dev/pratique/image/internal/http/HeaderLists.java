package dev.pratique.image.internal.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Splits header values in which separators may also stand in quotes or angle brackets. */
final class HeaderLists {
  private HeaderLists() {}

  static List<String> split(String header, char separator) {
    List<String> items = new ArrayList<>();
    int start = 0;
    char closing = 0;
    for (int i = 0; i < header.length(); i++) {
      char c = header.charAt(i);
      if (closing == '"' && c == '\\') {
        i++;
      } else if (closing != 0) {
        closing = c == closing ? 0 : closing;
      } else if (c == '"' || c == '<') {
        closing = c == '"' ? '"' : '>';
      } else if (c == separator) {
        items.add(header.substring(start, i).strip());
        start = i + 1;
      }
    }
    items.add(header.substring(start).strip());
    return items;
  }

  static String unquoted(String value) {
    String text = value.strip();
    if (text.length() < 2 || !text.startsWith("\"") || !text.endsWith("\"")) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 1; i < text.length() - 1; i++) {
      plain.append(text.charAt(text.charAt(i) == '\\' ? ++i : i));
    }
    return plain.toString();
  }

  /** Returns the target of {@code rel="next"} in {@code Link} headers (RFC 8288). */
  static Optional<String> nextLink(List<String> headers) {
    for (String link : split(String.join(",", headers), ',')) {
      List<String> parts = split(link, ';');
      String target = parts.get(0);
      if (target.startsWith("<")
          && target.endsWith(">")
          && parts.stream().anyMatch(HeaderLists::isNextRelation)) {
        return Optional.of(target.substring(1, target.length() - 1));
      }
    }
    return Optional.empty();
  }

  private static boolean isNextRelation(String parameter) {
    String[] pair = parameter.toLowerCase(Locale.ROOT).split("=", 2);
    return pair.length == 2
        && pair[0].strip().equals("rel")
        && split(unquoted(pair[1]), ' ').contains("next");
  }
}
