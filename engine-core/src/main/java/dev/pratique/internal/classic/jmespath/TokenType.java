package dev.pratique.internal.classic.jmespath;

/** The kinds of token, with the names that Kyverno's errors use and how tightly they bind. */
enum TokenType {
  UNKNOWN("tUnknown", 0),
  END("tEOF", 0),
  NAME("tUnquotedIdentifier", 0),
  QUOTED_NAME("tQuotedIdentifier", 0),
  NUMBER("tNumber", 0),
  JSON("tJSONLiteral", 0),
  STRING("tStringLiteral", 0),
  CURRENT("tCurrent", 0),
  REFERENCE("tExpref", 0),
  COMMA("tComma", 0),
  COLON("tColon", 0),
  RIGHT_BRACKET("tRbracket", 0),
  RIGHT_BRACE("tRbrace", 0),
  RIGHT_PARENTHESIS("tRparen", 0),
  VARIABLE("tVarref", 0),
  PIPE("tPipe", 1),
  OR("tOr", 2),
  AND("tAnd", 3),
  EQUAL("tEQ", 5),
  NOT_EQUAL("tNE", 5),
  LESS("tLT", 5),
  AT_MOST("tLTE", 5),
  GREATER("tGT", 5),
  AT_LEAST("tGTE", 5),
  SUM("tPlus", 6),
  PRODUCT("tMultiply", 7),
  FLATTEN("tFlatten", 9),
  STAR("tStar", 20),
  FILTER("tFilter", 21),
  DOT("tDot", 40),
  NOT("tNot", 45),
  LEFT_BRACE("tLbrace", 50),
  LEFT_BRACKET("tLbracket", 55),
  LEFT_PARENTHESIS("tLparen", 60);

  final String label;
  final int power;

  TokenType(String label, int power) {
    this.label = label;
    this.power = power;
  }
}
