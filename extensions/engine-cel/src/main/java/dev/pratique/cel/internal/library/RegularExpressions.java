package dev.pratique.cel.internal.library;

import com.google.re2j.Matcher;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.regex.MeteredText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code matches}, Kubernetes' {@code find} and {@code findAll}, and the {@code regex} extension.
 */
final class RegularExpressions implements Library {

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "matches" -> {
        Implementation matches = call -> matcher(call).find();
        overloads.method("string, regex -> bool", matches);
        overloads.function("string, regex -> bool", matches);
      }
      case "find" -> overloads.method("string, regex -> string", RegularExpressions::find);
      case "findAll" ->
          overloads.methods(
              List.of("regex", "regex, int"),
              "string, # -> list<string>",
              RegularExpressions::findAll);
      case "regex.extract" ->
          overloads.function("string, regex -> optional<string>", RegularExpressions::extract);
      case "regex.extractAll" ->
          overloads.function("string, regex -> list<string>", RegularExpressions::extractAll);
      case "regex.replace" ->
          overloads.functions(
              List.of("string", "string, int"),
              "string, regex, # -> string",
              RegularExpressions::replace);
      default -> {}
    }
  }

  private static Matcher matcher(Call call) {
    return MeteredText.matcher(call.regex(1), call.string(0), call.budget());
  }

  private static String find(Call call) {
    Matcher matcher = kubernetesMatcher(call);
    return matcher.find() ? call.built(matcher.group()) : "";
  }

  private static Matcher kubernetesMatcher(Call call) {
    try {
      return matcher(call);
    } catch (CelException e) {
      throw new CelException("Illegal regex: " + e.getMessage());
    }
  }

  private static ListValue findAll(Call call) {
    List<String> found = new ArrayList<>();
    forEachMatch(call, kubernetesMatcher(call), 2, match -> found.add(call.built(match.group())));
    return call.built(found);
  }

  private static Optional<String> extract(Call call) {
    Matcher matcher = withOneGroupAtMost(call);
    return matcher.find()
        ? Optional.ofNullable(extracted(matcher)).map(call::built)
        : Optional.empty();
  }

  private static ListValue extractAll(Call call) {
    List<String> found = new ArrayList<>();
    forEachMatch(
        call,
        withOneGroupAtMost(call),
        2,
        match -> Optional.ofNullable(extracted(match)).map(call::built).ifPresent(found::add));
    return call.built(found);
  }

  private static Matcher withOneGroupAtMost(Call call) {
    Matcher matcher = matcher(call);
    if (matcher.groupCount() > 1) {
      throw new CelException(
          "regular expression has more than one capturing group: "
              + GoText.quote(matcher.pattern().pattern()));
    }
    return matcher;
  }

  private static @Nullable String extracted(Matcher match) {
    String text = match.group(match.groupCount());
    return match.groupCount() == 1 && (text == null || text.isEmpty()) ? null : text;
  }

  private static String replace(Call call) {
    String text = call.built(call.string(0));
    StringBuilder result = new StringBuilder();
    int[] copied = {0};
    forEachMatch(
        call,
        matcher(call),
        3,
        match -> {
          result.append(text, copied[0], match.start());
          expand(call, match, result);
          copied[0] = match.end();
        });
    return result.append(text, copied[0], text.length()).toString();
  }

  private static void expand(Call call, Matcher match, StringBuilder result) {
    String template = call.built(call.string(2));
    for (int at = 0; at < template.length(); at++) {
      if (template.charAt(at) != '\\') {
        result.append(template.charAt(at));
        continue;
      }
      char escaped = ++at < template.length() ? template.charAt(at) : ' ';
      if (escaped == '\\') {
        result.append(escaped);
      } else if (escaped < '0' || escaped > '9') {
        throw new CelException(
            "invalid replacement string: '" + template + "' \\ must be followed by a digit or \\");
      } else if (escaped - '0' > match.groupCount()) {
        throw new CelException(
            "replacement string references group "
                + escaped
                + " but regex has only "
                + match.groupCount()
                + " group(s)");
      } else {
        result.append(call.built(Objects.toString(match.group(escaped - '0'), "")));
      }
    }
  }

  /** Visits the matches that Go finds, up to the limit in an argument if there is one. */
  private static void forEachMatch(
      Call call, Matcher matcher, int limitArgument, Consumer<Matcher> action) {
    String text = call.string(0);
    long left =
        call.count() > limitArgument && call.integer(limitArgument) >= 0
            ? call.integer(limitArgument)
            : Long.MAX_VALUE;
    int previousEnd = -1;
    int from = 0;
    while (left > 0 && from <= text.length() && matcher.find(from)) {
      call.budget().spend(4);
      int end = matcher.end();
      boolean empty = matcher.start() == end;
      if (!empty || end != previousEnd) {
        action.accept(matcher);
        left--;
      }
      previousEnd = end;
      from = !empty ? end : end < text.length() ? text.offsetByCodePoints(end, 1) : end + 1;
    }
  }
}
