package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.semver.Semver;
import dev.pratique.internal.value.semver.SemverRange;
import dev.pratique.internal.value.text.Substring;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Kyverno's functions on text. Where they count, they count code points. */
final class TextFunctions {
  private TextFunctions() {}

  static @Nullable Definition find(String name) {
    return switch (name) {
      case "compare" ->
          Definition.of(
              name,
              "string, string",
              in -> IntNode.valueOf(Integer.signum(GoText.compare(in.text(0), in.text(1)))));
      case "equal_fold" ->
          Definition.of(
              name,
              "string, string",
              in -> BooleanNode.valueOf(folded(in.text(0)).equals(folded(in.text(1)))));
      case "replace" ->
          Definition.of(
              name, "string, string, string, number", in -> replace(in, (long) in.number(3)));
      case "replace_all" -> Definition.of(name, "string, string, string", in -> replace(in, -1));
      case "to_upper" ->
          Definition.of(
              name, "string", in -> in.result(mapped(in.text(0), Character::toUpperCase)));
      case "to_lower" ->
          Definition.of(
              name, "string", in -> in.result(mapped(in.text(0), Character::toLowerCase)));
      case "trim" -> Definition.of(name, "string, string", TextFunctions::trim);
      case "trim_prefix" -> Definition.of(name, "string, string", TextFunctions::trimPrefix);
      case "truncate" -> Definition.of(name, "string, number", TextFunctions::truncate);
      case "split" -> Definition.of(name, "string, string", TextFunctions::split);
      case "path_canonicalize" -> Definition.of(name, "string", TextFunctions::canonicalPath);
      case "pattern_match" ->
          Definition.of(name, "string, string|number", TextFunctions::patternMatch);
      case "to_boolean" -> Definition.of(name, "string", TextFunctions::toBoolean);
      case "semver_compare" -> Definition.of(name, "string, string", TextFunctions::semverCompare);
      case "image_normalize" -> Definition.of(name, "string", TextFunctions::normalizeImage);
      case "is_external_url" -> Definition.of(name, "string", ExternalUrls::isExternal);
      default -> null;
    };
  }

  /** Maps each code point by itself, where {@link String} would make "SS" of a sharp s. */
  private static String mapped(String text, IntUnaryOperator change) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      out.appendCodePoint(change.applyAsInt(text.codePointAt(i)));
    }
    return out.toString();
  }

  private static String folded(String text) {
    // The Turkish dotted and dotless i fold to nothing else.
    return mapped(
        text, c -> c == 0x130 || c == 0x131 ? c : Character.toLowerCase(Character.toUpperCase(c)));
  }

  private static JsonNode replace(Arguments in, long most) {
    String text = in.text(0);
    String old = in.text(1);
    Substring wanted = new Substring(old);
    StringBuilder out = new StringBuilder();
    int from = 0;
    int at = wanted.indexIn(text, 0);
    for (long done = 0; at >= 0 && done != most; done++) {
      in.budget().grow(in.text(2).length());
      out.append(text, from, at).append(in.text(2));
      from = at + old.length();
      // An empty text is found before each code point, and at the end.
      at =
          !old.isEmpty()
              ? wanted.indexIn(text, from)
              : at < text.length() ? text.offsetByCodePoints(at, 1) : -1;
    }
    in.budget().grow(text.length());
    return TextNode.valueOf(out.append(text, from, text.length()).toString());
  }

  private static JsonNode trim(Arguments in) {
    String text = in.text(0);
    BitSet cut = new BitSet();
    in.text(1).codePoints().forEach(cut::set);
    int start = 0;
    int end = text.length();
    while (start < end && cut.get(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (start < end && cut.get(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return in.result(text.substring(start, end));
  }

  private static JsonNode trimPrefix(Arguments in) {
    String text = in.text(0);
    return in.result(text.startsWith(in.text(1)) ? text.substring(in.text(1).length()) : text);
  }

  private static JsonNode truncate(Arguments in) {
    String text = in.text(0);
    int length = Math.min((int) Math.max(0, in.number(1)), text.codePointCount(0, text.length()));
    return in.result(text.substring(0, text.offsetByCodePoints(0, length)));
  }

  private static JsonNode split(Arguments in) {
    String text = in.text(0);
    String separator = in.text(1);
    ArrayNode list = Json.array();
    Consumer<String> add =
        part -> {
          in.budget().grow(48L + part.length());
          list.add(part);
        };
    if (separator.isEmpty()) {
      text.codePoints().mapToObj(Character::toString).forEach(add);
      return list;
    }
    Substring wanted = new Substring(separator);
    int from = 0;
    for (int at = wanted.indexIn(text, 0); at >= 0; at = wanted.indexIn(text, from)) {
      add.accept(text.substring(from, at));
      from = at + separator.length();
    }
    add.accept(text.substring(from));
    return list;
  }

  private static JsonNode canonicalPath(Arguments in) {
    String path = in.text(0);
    boolean isAbsolute = path.startsWith("/");
    Deque<String> steps = new ArrayDeque<>();
    for (String step : Splitter.on('/').omitEmptyStrings().split(path)) {
      in.budget().grow(8);
      if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
        steps.removeLast();
      } else if (!step.equals(".") && !(step.equals("..") && isAbsolute)) {
        steps.add(step);
      }
    }
    String canonical = (isAbsolute ? "/" : "") + String.join("/", steps);
    return in.result(canonical.isEmpty() && !path.isEmpty() ? "." : canonical);
  }

  private static JsonNode patternMatch(Arguments in) {
    String text = Numbers.asText(in.get(1));

    return BooleanNode.valueOf(Wildcard.matches(in.text(0), text, in.budget()));
  }

  private static JsonNode toBoolean(Arguments in) {
    in.budget().spend(in.text(0).length());
    return switch (mapped(in.text(0), Character::toLowerCase)) {
      case "true" -> BooleanNode.TRUE;
      case "false" -> BooleanNode.FALSE;
      default ->
          throw in.error(
              "lowercase argument must be 'true' or 'false' (provided: '" + in.text(0) + "')");
    };
  }

  /** As in Kyverno, what is no version counts as 0.0.0. */
  private static JsonNode semverCompare(Arguments in) {
    in.budget().grow(16L * in.text(1).length());
    SemverRange range = SemverRange.parse(in.text(1));
    if (range == null) {
      throw new ExpressionException(whyNoRange(in.text(1)));
    }
    return BooleanNode.valueOf(
        range.contains(requireNonNullElse(Semver.parse(in.text(0)), Semver.ZERO)));
  }

  private static String whyNoRange(String range) {
    for (String part : Splitter.on(' ').omitEmptyStrings().split(range)) {
      boolean isOperator = CharMatcher.anyOf("|<>=!").matchesAllOf(part);
      if (isOperator || SemverRange.parse(part) != null) {
        continue;
      }
      int start = CharMatcher.inRange('0', '9').indexIn(part);
      String quoted = GoText.quote(part);
      if (start < 0) {
        return "Could not get version from string: " + quoted;
      }
      String operator = part.substring(0, start);
      String version = part.substring(start);
      String fault =
          SemverRange.parse(operator + "1.0.0") == null
              ? "comparator " + GoText.quote(operator) + " in " + quoted
              : "version "
                  + GoText.quote(version)
                  + " in "
                  + quoted
                  + (CharMatcher.is('.').countIn(version) < 2
                      ? ": No Major.Minor.Patch elements found"
                      : "");
      return "Could not parse Range " + quoted + ": Could not parse " + fault;
    }
    return (range.strip().startsWith("||") ? "First" : "Last") + " element in range is '||'";
  }

  private static JsonNode normalizeImage(Arguments in) {
    try {
      return in.result(
          ImageReference.parse(in.text(0), in.environment().settings().defaultRegistry())
              .toString());
    } catch (EvaluationException e) {
      throw in.error(e.getMessage());
    }
  }
}
