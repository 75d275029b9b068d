package dev.pratique.cel.internal.policy.lint;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.pratique.cel.internal.language.ParsedExpression;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.schema.FieldType;
import java.util.Map;
import java.util.Optional;

/** A parsed expression, and the way to warn about a part of it. */
record WrittenExpression(CelText text, CelExpr root, Map<Long, Integer> positions) {
  /** Returns nothing for a text that does not parse, which the compiler has reported. */
  static Optional<WrittenExpression> of(CelText text) {
    try {
      CelAbstractSyntaxTree tree = ParsedExpression.parse(text.text()).tree();
      return Optional.of(
          new WrittenExpression(text, tree.getExpr(), tree.getSource().getPositionsMap()));
    } catch (CelValidationException e) {
      return Optional.empty();
    }
  }

  /** Warns at the first place where a word stands, from the operator of an expression on. */
  void warn(long id, String word, Code code, String message, String help) {
    String source = text.text();
    int from =
        source.offsetByCodePoints(
            0, Math.min(positions.getOrDefault(id, 0), source.codePointCount(0, source.length())));
    // The position of an entry of a literal is its colon.
    int found =
        source.startsWith(":", from) ? source.lastIndexOf(word, from) : source.indexOf(word, from);
    text.warningAt(found < 0 ? from : found, code, message, help);
  }

  void warnOfUnknownField(long id, String name, FieldType owner, String ownerName) {
    warn(
        id,
        name,
        Code.UNKNOWN_FIELD,
        // Kubernetes' words, which scripts look for.
        "undefined field '" + name + "'; it is not in " + ownerName,
        helpFor(name, owner));
  }

  // An expression has no indentation to check.
  private static String helpFor(String name, FieldType owner) {
    return owner.helpForUnknown(name).replaceFirst("(: check the| and its) indentation$", "");
  }
}
