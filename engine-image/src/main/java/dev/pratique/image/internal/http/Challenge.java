package dev.pratique.image.internal.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One challenge of a {@code WWW-Authenticate} header (RFC 9110, 11.6.1).
 *
 * @param scheme in lower case, like the names of the parameters
 */
record Challenge(String scheme, Map<String, String> parameters) {
  /** Returns the bearer challenge if there is one, else the basic one. */
  static Optional<Challenge> best(List<String> headers) {
    List<Challenge> all = parse(String.join(",", headers));
    return Stream.of("bearer", "basic")
        .flatMap(scheme -> all.stream().filter(challenge -> challenge.scheme.equals(scheme)))
        .findFirst();
  }

  String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  private static List<Challenge> parse(String header) {
    List<Challenge> challenges = new ArrayList<>();
    Map<String, String> parameters = new HashMap<>();
    for (String item : HeaderLists.split(header, ',')) {
      int equals = item.indexOf('=');
      String head =
          (equals < 0 ? item : item.substring(0, equals)).strip().toLowerCase(Locale.ROOT);
      int space = head.indexOf(' ');
      if (space >= 0 || (equals < 0 && !head.isEmpty())) {
        parameters = new HashMap<>();
        challenges.add(new Challenge(space < 0 ? head : head.substring(0, space), parameters));
      }
      if (equals >= 0) {
        parameters.put(
            head.substring(space + 1).strip(), HeaderLists.unquoted(item.substring(equals + 1)));
      }
    }
    return challenges;
  }
}
