package dev.pratique.cel.internal.library.kubernetes;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.semver.Semver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions on semantic versions. */
final class Versions {
  private static final String TYPE = "kubernetes.Semver";
  private static final String TWO = TYPE + ", " + TYPE;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SUFFIX = CharMatcher.anyOf("+-");

  private Versions() {}

  private record Value(Semver version, int length) implements OpaqueValue {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value value && version.equals(value.version);
    }

    @Override
    public int hashCode() {
      return version.hashCode();
    }

    @Override
    public String typeName() {
      return TYPE;
    }
  }

  static void declare(String name, Overloads overloads) {
    List<String> sources = List.of("string", "string, bool");
    switch (name) {
      case "semver" -> overloads.functions(sources, "# -> " + TYPE, Versions::parse);
      case "isSemver" ->
          overloads.functions(
              sources, "# -> bool", call -> CelException.isAvoidedBy(() -> parse(call)));
      case "major" -> overloads.method(TYPE + " -> int", call -> version(call, 0).major());
      case "minor" -> overloads.method(TYPE + " -> int", call -> version(call, 0).minor());
      case "patch" -> overloads.method(TYPE + " -> int", call -> version(call, 0).patch());
      case "isGreaterThan" -> overloads.method(TWO + " -> bool", call -> compare(call) > 0);
      case "isLessThan" -> overloads.method(TWO + " -> bool", call -> compare(call) < 0);
      case "compareTo" -> overloads.method(TWO + " -> int", Versions::compare);
      default -> {}
    }
  }

  private static Semver version(Call call, int index) {
    return call.get(index, Value.class).version();
  }

  private static long compare(Call call) {
    return Integer.signum(version(call, 0).compareTo(version(call, 1)));
  }

  private static Value parse(Call call) {
    String text =
        call.count() == 2 && call.get(1, Boolean.class)
            ? normalize(call.string(0))
            : call.string(0);
    // Each part of a pre-release becomes a string of its own.
    call.budget().grow(text.length() + 48L * CharMatcher.is('.').countIn(text));
    Semver version = Semver.parse(text);
    if (version == null) {
      throw new CelException(whyInvalid(text));
    }
    return new Value(version, text.length());
  }

  /** Drops a leading {@code v} and leading zeros, and fills in missing numbers. */
  private static String normalize(String text) {
    List<String> parts = new ArrayList<>();
    for (String part :
        Splitter.on('.').limit(3).split(text.startsWith("v") ? text.substring(1) : text)) {
      String trimmed = CharMatcher.is('0').trimLeadingFrom(part);
      parts.add(part.length() <= 1 ? part : DIGIT.indexIn(trimmed) == 0 ? trimmed : "0" + trimmed);
    }
    if (parts.size() < 3 && SUFFIX.matchesAnyOf(parts.get(parts.size() - 1))) {
      throw new CelException("short version cannot contain PreRelease/Build meta data");
    }
    parts.addAll(Collections.nCopies(3 - parts.size(), "0"));
    return String.join(".", parts);
  }

  private static String whyInvalid(String text) {
    List<String> parts = Splitter.on('.').limit(3).splitToList(text);
    if (parts.size() < 3) {
      return text.isEmpty() ? "Version string empty" : "No Major.Minor.Patch elements found";
    }
    List<String> numbers =
        List.of(
            parts.get(0), parts.get(1), Splitter.on(SUFFIX).split(parts.get(2)).iterator().next());
    for (int i = 0; i < numbers.size(); i++) {
      String name = List.of("Major", "Minor", "Patch").get(i);
      String number = numbers.get(i);
      if (!DIGIT.matchesAllOf(number)) {
        return "Invalid character(s) found in "
            + Ascii.toLowerCase(name)
            + " number "
            + GoText.quote(number);
      }
      if (number.length() > 1 && number.startsWith("0")) {
        return name + " number must not contain leading zeroes " + GoText.quote(number);
      }
    }
    return "invalid semantic version " + GoText.quote(text);
  }
}
