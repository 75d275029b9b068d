package dev.pratique.cel.internal.library;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation.JoiningText;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.internal.value.text.Substring;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The functions on strings. Positions count code points. */
final class Strings implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "contains" -> overloads.method("string, string -> bool", call -> search(call, 0) >= 0);
      case "startsWith" ->
          overloads.method(
              "string, string -> bool", call -> call.string(0).startsWith(call.string(1)));
      case "endsWith" ->
          overloads.method(
              "string, string -> bool", call -> call.string(0).endsWith(call.string(1)));
      case "charAt" -> overloads.method("string, int -> string", Strings::charAt);
      case "indexOf" ->
          overloads.methods(List.of("string", "string, int"), "string, # -> int", Strings::indexOf);
      case "lastIndexOf" ->
          overloads.methods(
              List.of("string", "string, int"), "string, # -> int", Strings::lastIndexOf);
      case "lowerAscii" ->
          overloads.method(
              "string -> string", call -> call.built(Ascii.toLowerCase(call.string(0))));
      case "upperAscii" ->
          overloads.method(
              "string -> string", call -> call.built(Ascii.toUpperCase(call.string(0))));
      case "trim" ->
          overloads.method(
              "string -> string",
              new JoiningText(
                  call -> call.built(CharMatcher.whitespace().trimFrom(call.string(0)))));
      case "reverse" ->
          overloads.method(
              "string -> string",
              call -> call.built(new StringBuilder(call.string(0)).reverse().toString()));
      case "replace" ->
          overloads.methods(
              List.of("string", "string, int"),
              "string, string, # -> string",
              new JoiningText(Strings::replace));
      case "split" ->
          overloads.methods(
              List.of("string", "string, int"), "string, # -> list<string>", Strings::split);
      case "substring" ->
          overloads.methods(List.of("int", "int, int"), "string, # -> string", Strings::substring);
      case "join" ->
          overloads.methods(
              List.of("list<string>", "list<string>, string"),
              "# -> string",
              new JoiningText(Strings::join));
      case "strings.quote" ->
          overloads.function("string -> string", call -> call.built(quote(call.string(0))));
      case "format" ->
          overloads.method(
              "string, list<dyn> -> string",
              new JoiningText(
                  call -> new StringFormat(call.budget()).format(call.string(0), call.list(1))));
      default -> {}
    }
  }

  private static int search(Call call, int from) {
    return new Substring(call.string(1)).indexIn(call.string(0), from);
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Returns the index of the {@code char} at a position, which may be the end. */
  private static int offset(String text, long position) {
    if (position < 0 || position > length(text)) {
      throw new CelException("index out of range: " + position);
    }
    return text.offsetByCodePoints(0, (int) position);
  }

  private static long position(String text, int offset) {
    return offset < 0 ? -1 : text.codePointCount(0, offset);
  }

  private static String charAt(Call call) {
    String text = call.string(0);
    int offset = offset(text, call.integer(1));
    return offset == text.length() ? "" : Character.toString(text.codePointAt(offset));
  }

  private static long indexOf(Call call) {
    String text = call.string(0);
    long from = call.count() == 3 ? call.integer(2) : 0;
    if (call.string(1).isEmpty()) {
      return from;
    }
    return from >= length(text) ? -1 : position(text, search(call, offset(text, from)));
  }

  private static long lastIndexOf(Call call) {
    String text = call.string(0);
    if (call.string(1).isEmpty()) {
      return call.count() == 3 ? call.integer(2) : length(text);
    }
    if (call.count() == 3 && call.integer(2) >= length(text)) {
      return -1;
    }
    // The JDK's search takes the product of the two lengths at worst.
    call.budget().spend((long) text.length() * call.string(1).length() / 1024);
    return position(
        text,
        text.lastIndexOf(
            call.string(1), call.count() == 3 ? offset(text, call.integer(2)) : text.length()));
  }

  private static String substring(Call call) {
    String text = call.string(0);
    if (call.count() == 3 && call.integer(1) > call.integer(2)) {
      throw new CelException(
          "invalid substring range. start: " + call.integer(1) + ", end: " + call.integer(2));
    }
    int start = offset(text, call.integer(1));
    return call.built(
        text.substring(start, call.count() == 3 ? offset(text, call.integer(2)) : text.length()));
  }

  private static long limit(Call call, int index) {
    return call.count() > index && call.integer(index) >= 0 ? call.integer(index) : Long.MAX_VALUE;
  }

  private static String replace(Call call) {
    String text = call.string(0);
    String old = call.string(1);
    Substring wanted = new Substring(old);
    call.budget().grow(text.length());
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int found = wanted.indexIn(text, 0);
    for (long left = limit(call, 3); left > 0 && found >= 0; left--) {
      result.append(text, copied, found).append(call.built(call.string(2)));
      copied = found + old.length();
      // The empty string is found before each code point and at the end.
      found =
          !old.isEmpty()
              ? wanted.indexIn(text, copied)
              : found < text.length() ? text.offsetByCodePoints(found, 1) : -1;
    }
    return result.append(text, copied, text.length()).toString();
  }

  private static ListValue split(Call call) {
    String text = call.built(call.string(0));
    String separator = call.string(1);
    long limit = limit(call, 2);
    if (limit == 0 || (text.isEmpty() && separator.isEmpty())) {
      return ListValue.EMPTY;
    }
    Substring wanted = new Substring(separator);
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (parts.size() + 1L < limit) {
      int end =
          separator.isEmpty() ? text.offsetByCodePoints(start, 1) : wanted.indexIn(text, start);
      if (end < 0 || (separator.isEmpty() && end == text.length())) {
        break;
      }
      call.budget().grow(16);
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return ListValue.copyOf(parts);
  }

  private static String join(Call call) {
    String separator = call.count() == 2 ? call.string(1) : "";
    StringJoiner joined = new StringJoiner(separator);
    for (Object element : call.list(0)) {
      if (!(element instanceof String text)) {
        throw new CelException("join: invalid input: " + ValueText.of(element));
      }
      call.budget().grow((long) text.length() + separator.length());
      joined.add(text);
    }
    return joined.toString();
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      int escape = "\007\b\f\n\r\t\013\\\"".indexOf(text.charAt(i));
      if (escape < 0) {
        quoted.append(text.charAt(i));
      } else {
        quoted.append('\\').append("abfnrtv\\\"".charAt(escape));
      }
    }
    return quoted.append('"').toString();
  }
}
