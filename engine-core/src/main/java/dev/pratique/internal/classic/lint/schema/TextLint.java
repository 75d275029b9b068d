package dev.pratique.internal.classic.lint.schema;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.classic.model.TextPatternSyntax;
import dev.pratique.internal.classic.model.TextPatternSyntax.Compare;
import dev.pratique.internal.classic.model.TextPatternSyntax.Sign;
import dev.pratique.internal.classic.model.TextPatternSyntax.Term;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;

/** Finds the notations of other languages in a policy's texts, where they are taken literally. */
final class TextLint {
  private static final Pattern REGEX =
      Pattern.compile(
          "^!?\\^|[\\w*+)\\]]\\$$|^\\.[*+]|[/:-]\\.\\*|\\.\\+|\\\\[.dws]|\\[\\^?\\w-\\w|\\{\\d+(,\\d*)?\\}|\\(\\w+\\|");
  private static final Pattern FOREIGN_VARIABLE =
      Pattern.compile(
          "(?:^|[^{\\\\])((?:\\$\\{|\\{|\\$)\\s*((?:request|element|images)\\.[\\w.]+|serviceAccountName\\w*))");
  private static final Pattern FOREIGN_OPERATOR = Pattern.compile("^\\s*(!=|==|=>|=<)|\\|\\||&&");

  private TextLint() {}

  /** Checks a text that may hold variables. */
  static void checkVariables(Field field, TemplateSyntax syntax) {
    List<String> pieces =
        syntax instanceof TemplateSyntax.Concatenation joined
            ? joined.pieces()
            : syntax instanceof TemplateSyntax.Literal ? List.of(field.text()) : List.of();
    for (String piece : pieces) {
      Matcher foreign = FOREIGN_VARIABLE.matcher(piece);
      int unclosed = piece.indexOf("{{");
      if (unclosed < 0 && foreign.find()) {
        field.warningAt(
            field.text().indexOf(foreign.group(1)),
            Code.SUSPICIOUS,
            "`" + foreign.group(2) + "` is plain text here, and is not replaced by its value",
            "write `{{ " + foreign.group(2) + " }}`");
      } else if (unclosed >= 0 && piece.contains("request.") && !piece.contains("}}")) {
        field.warningAt(
            field.text().lastIndexOf("{{"),
            Code.SUSPICIOUS,
            "the variable is not closed, so it is plain text",
            "end it with `}}`");
      }
    }
  }

  /** Checks a name in which only {@code *} and {@code ?} mean anything. */
  static void checkWildcard(Field name) {
    if (!warnsOfRegex(name) && (name.text().startsWith("!") || name.text().contains("|"))) {
      name.warning(
          Code.SUSPICIOUS,
          "`" + name.text() + "` fits no name, since only `*` and `?` are special here",
          "give each name its own entry, and put those to leave out under `exclude`");
    }
  }

  static boolean warnsOfRegex(Field field) {
    boolean isRegex = !field.text().contains("{{") && REGEX.matcher(field.text()).find();
    if (isRegex) {
      field.warningAt(
          0,
          Code.SUSPICIOUS,
          "`"
              + field.text()
              + "` looks like a regular expression, but only `*` and `?` are special here",
          "use those wildcards, or `regex_match` in a condition");
    }
    return isRegex;
  }

  /** Checks a text of a pattern against the type of its field. */
  static void checkPattern(Field field, FieldType type) {
    String text = field.text();
    if (text.contains("{{") || text.contains("$(") || warnsOfRegex(field)) {
      return;
    }
    Matcher operator = FOREIGN_OPERATOR.matcher(text);
    if (operator.find()) {
      field.warningAt(
          operator.start(),
          Code.SUSPICIOUS,
          "a pattern has no operator `" + operator.group().strip() + "`",
          "use `!`, `<`, `<=`, `>`, `>=`, `|` and `&`");
      return;
    }
    List<List<Term>> alternatives = TextPatternSyntax.parse(text).alternatives();
    if (alternatives.stream().filter(TextLint::isNegation).distinct().count() > 1) {
      field.warningAt(
          text.indexOf('|'),
          Code.SUSPICIOUS,
          "`" + text + "` lets every value pass that differs from just one of them",
          "to refuse them all, write `" + text.replace('|', '&') + "`");
    }
    for (List<Term> terms : alternatives) {
      if (terms.stream().filter(TextLint::isExactValue).distinct().count() > 1) {
        field.warningAt(
            text.indexOf('&'),
            Code.SUSPICIOUS,
            "no value is all of `" + text + "` at once",
            "to allow each, write `" + text.replace('&', '|') + "`");
      }
      for (Term term : terms) {
        if (term instanceof Compare compare) {
          checkOperand(field, compare, type);
        }
      }
    }
  }

  private static boolean isNegation(List<Term> terms) {
    return terms.size() == 1 && terms.get(0) instanceof Compare only && only.sign() == Sign.NOT;
  }

  private static boolean isExactValue(Term term) {
    return term instanceof Compare compare
        && compare.sign() == Sign.EQUAL
        && !Wildcard.isPattern(compare.operand());
  }

  private static void checkOperand(Field field, Compare term, FieldType type) {
    String operand = term.operand();
    int offset = Math.max(0, field.text().indexOf(operand));
    if (term.sign() == Sign.EQUAL || term.sign() == Sign.NOT) {
      checkChoice(field, offset, operand, type);
    } else if ((type.isQuantity() || type.isNumber()) && Quantity.parse(operand) == null) {
      field.warningAt(
          offset,
          Code.INVALID_VALUE,
          "`" + operand + "` is not a quantity, so nothing compares with it",
          "write a number with a suffix such as `m`, `Mi` or `Gi`");
    }
  }

  /** Warns of a value that is nearly, but not quite, one that its field can have. */
  static void checkChoice(Field field, int offset, String value, FieldType type) {
    List<String> choices = type.isBoolean() ? List.of("true", "false") : type.choices();
    if (!choices.contains(value) && !Wildcard.isPattern(value)) {
      Spelling.nearest(value, choices)
          .ifPresent(
              meant ->
                  field.warningAt(
                      offset,
                      Code.INVALID_VALUE,
                      "the field is never `" + value + "`",
                      "try `" + meant + "`"));
    }
  }
}
