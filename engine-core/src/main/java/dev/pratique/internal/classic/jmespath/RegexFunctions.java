package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.regex.MeteredText;
import dev.pratique.internal.value.regex.RandomText;
import dev.pratique.internal.value.regex.Regexes;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/** Kyverno's functions on regular expressions. Each call keeps the pattern that it used last. */
final class RegexFunctions {
  // Soft, because a pattern of a few characters can take megabytes.
  private volatile SoftReference<@Nullable Pattern> latest = new SoftReference<>(null);

  private RegexFunctions() {}

  static @Nullable Definition find(String name) {
    String replacing = "string, string|number, string|number";
    return switch (name) {
      case "regex_match" ->
          Definition.of(name, "string, string|number", new RegexFunctions()::match);
      case "regex_replace_all" ->
          Definition.of(name, replacing, new RegexFunctions()::replaceExpanding);
      case "regex_replace_all_literal" ->
          Definition.of(name, replacing, new RegexFunctions()::replaceLiterally);
      case "random" -> Definition.of(name, "string", RegexFunctions::random);
      default -> null;
    };
  }

  private static JsonNode random(Arguments in) {
    try {
      return TextNode.valueOf(
          RandomText.generate(in.text(0), in.environment().random(), in.budget()));
    } catch (EvaluationException e) {
      throw new ExpressionException(e.getMessage());
    }
  }

  private Matcher matcher(Arguments in, String text) {
    Pattern pattern = latest.get();
    if (pattern == null || !pattern.pattern().equals(in.text(0))) {
      try {
        pattern = Regexes.compile(in.text(0));
      } catch (EvaluationException e) {
        throw new ExpressionException(e.getMessage());
      }
      in.budget().spend(pattern.programSize());
      latest = new SoftReference<>(pattern);
    }
    return MeteredText.matcher(pattern, text, in.budget());
  }

  private JsonNode match(Arguments in) {
    String text = Numbers.asText(in.get(1));
    return BooleanNode.valueOf(matcher(in, text).find());
  }

  private JsonNode replaceExpanding(Arguments in) {
    return replace(in, true);
  }

  private JsonNode replaceLiterally(Arguments in) {
    return replace(in, false);
  }

  private JsonNode replace(Arguments in, boolean expands) {
    String text = Numbers.asText(in.get(1));
    String replacement = Numbers.asText(in.get(2));
    Matcher matcher;
    try {
      matcher = matcher(in, text);
    } catch (ExpressionException e) {
      throw in.error(e.getMessage());
    }
    StringBuilder out = new StringBuilder();
    int copied = 0;
    for (int from = 0; matcher.find(from); ) {
      in.budget().spend(1);
      out.append(text, copied, matcher.start());
      // An empty match directly after another match does not count.
      if (matcher.end() > copied || matcher.start() == 0) {
        in.budget().grow(replacement.length());
        out.append(expands ? expand(replacement, matcher, in.budget()) : replacement);
      }
      copied = matcher.end();
      if (from == text.length()) {
        break;
      }
      from = Math.max(matcher.end(), text.offsetByCodePoints(from, 1));
    }
    in.budget().grow(text.length());
    return TextNode.valueOf(out.append(text, copied, text.length()).toString());
  }

  /** Fills in {@code $1}, {@code ${1}} and {@code $name}; an unknown group is empty. */
  private static String expand(String template, Matcher match, Budget budget) {
    StringBuilder out = new StringBuilder();
    int from = 0;
    for (int at = template.indexOf('$'); at >= 0; at = template.indexOf('$', from)) {
      out.append(template, from, at);
      boolean braced = template.startsWith("{", at + 1);
      int start = at + (braced ? 2 : 1);
      int end = start;
      while (end < template.length()
          && (Character.isLetterOrDigit(template.charAt(end)) || template.charAt(end) == '_')) {
        end++;
      }
      if (end == start || (braced && !template.startsWith("}", end))) {
        out.append('$');
        from = template.startsWith("$", at + 1) ? at + 2 : at + 1;
      } else {
        String group = group(template.substring(start, end), match);
        budget.grow(group.length());
        out.append(group);
        from = braced ? end + 1 : end;
      }
    }
    return out.append(template, from, template.length()).toString();
  }

  private static String group(String name, Matcher match) {
    Long number = name.length() > 1 && name.startsWith("0") ? null : GoNumbers.parseLong(name);
    long index = number != null ? number : match.pattern().namedGroups().getOrDefault(name, -1);
    return index < 0 || index > match.groupCount()
        ? ""
        : requireNonNullElse(match.group((int) index), "");
  }
}
