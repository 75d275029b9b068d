package dev.pratique.convert.internal.value;

import com.google.common.base.CharMatcher;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;

/** Matches texts with {@code *} and {@code ?}, in the plainest CEL that does so. */
public final class Wildcards {
  private Wildcards() {}

  public static Cel matches(Cel text, String pattern) {
    if (text.isText()) {
      return Cel.of(Wildcard.matches(pattern, text.textValue()));
    }
    if (!Wildcard.isPattern(pattern)) {
      return text.eq(Cel.of(pattern));
    }
    if (pattern.matches("\\*+")) {
      return Cel.TRUE;
    }
    if (pattern.equals("?*") || pattern.equals("*?")) {
      return text.ne(Cel.of(""));
    }
    String core = CharMatcher.is('*').trimFrom(pattern);
    if (Wildcard.isPattern(core)) {
      return text.method("matches", Cel.of(regex(pattern)));
    }
    String method =
        !pattern.startsWith("*") ? "startsWith" : pattern.endsWith("*") ? "contains" : "endsWith";
    return text.method(method, Cel.of(core));
  }

  public static Cel matchesAny(Cel text, Collection<String> patterns) {
    return matchesAny(text, patterns, UnaryOperator.identity());
  }

  /** Takes a function that may give the list of those without wildcards a name. */
  public static Cel matchesAny(Cel text, Collection<String> patterns, UnaryOperator<Cel> naming) {
    Cel words =
        Literals.texts(
            patterns.stream().filter(each -> !Wildcard.isPattern(each)).distinct().toList());
    List<Cel> tests =
        new ArrayList<>(List.of(text.in(text.constant() == null ? naming.apply(words) : words)));
    patterns.stream().filter(Wildcard::isPattern).forEach(each -> tests.add(matches(text, each)));
    return Logic.or(tests);
  }

  /** Matches a text with a pattern that is known only when the policy runs. */
  public static Cel matches(Cel text, Value pattern) {
    if (pattern.cel().isText()) {
      return matches(text, pattern.cel().textValue());
    }
    if (pattern.type().isWord()
        || pattern.type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN, Type.Sort.QUANTITY)) {
      return text.eq(Texts.of(pattern));
    }
    Cel quoted =
        Texts.of(pattern)
            .method("replace", Cel.of("\\E"), Cel.of("\\E\\\\E\\Q"))
            .method("replace", Cel.of("*"), Cel.of("\\E.*\\Q"))
            .method("replace", Cel.of("?"), Cel.of("\\E.\\Q"));
    return text.method("matches", Cel.of("(?s)^\\Q").plus(quoted).plus(Cel.of("\\E$")));
  }

  /** Returns the regular expression that matches what a pattern does. */
  public static String regex(String pattern) {
    String quoted = pattern.replaceAll("[\\\\.+()\\[\\]{}^$|]", "\\\\$0");
    return "(?s)^" + quoted.replace("*", ".*").replace("?.*", ".+").replace("?", ".") + "$";
  }

  /** Returns a text that a pattern matches. */
  public static String example(String pattern) {
    return pattern.replace("*", "x").replace("?", "y");
  }
}
