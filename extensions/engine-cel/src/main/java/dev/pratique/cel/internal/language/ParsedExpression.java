package dev.pratique.cel.internal.language;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.ast.CelExpr;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserImpl;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A syntax tree with its macros expanded, shallow enough for any walk to recurse over.
 *
 * @param regroupedSums see {@link LongSums}
 */
public record ParsedExpression(CelAbstractSyntaxTree tree, Set<Long> regroupedSums) {
  static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableOptionalSyntax(true)
          .enableQuotedIdentifierSyntax(true)
          .retainRepeatedUnaryOperators(false)
          .enableCompileTimeOverloadResolution(false)
          .build();

  private static final CelParser PARSER = parser(OPTIONS);

  private static CelParser parser(CelOptions options) {
    return CelParserImpl.newBuilder().setOptions(options).addMacros(Macros.all()).build();
  }

  public static ParsedExpression parse(String source) throws CelValidationException {
    CelValidationResult result = PARSER.parse(source);
    ParsedExpression withLongSums = result.hasError() ? parseLongSums(source) : null;
    return withLongSums != null ? withLongSums : new ParsedExpression(result.getAst(), Set.of());
  }

  /**
   * The parser has one limit for nesting, which takes stack, and for the length of a chain, which
   * does not. Only chains of {@code ||} and {@code &&} are exempt. So if the text passes with
   * {@code ||} for each {@code +}, it is safe to parse with no limit.
   */
  private static @Nullable ParsedExpression parseLongSums(String source)
      throws CelValidationException {
    // The sign in an exponent is no operator.
    String probe = source.replaceAll("(?<![0-9][eE])\\+", "||");
    CelOptions roomy =
        OPTIONS.toBuilder()
            .maxExpressionCodePointSize(2 * OPTIONS.maxExpressionCodePointSize())
            .build();
    if (parser(roomy).parse(probe).hasError()) {
      return null;
    }
    CelOptions unlimited =
        OPTIONS.toBuilder().maxParseRecursionDepth(Integer.MAX_VALUE / 2).build();
    CelAbstractSyntaxTree tree = parser(unlimited).parse(source).getAst();
    LongSums sums = new LongSums(OPTIONS.maxParseRecursionDepth());
    CelExpr root = sums.regroup(tree.getExpr(), 0);
    return sums.isTooDeep()
        ? null
        : new ParsedExpression(
            CelAbstractSyntaxTree.newParsedAst(root, tree.getSource()), sums.regrouped());
  }
}
