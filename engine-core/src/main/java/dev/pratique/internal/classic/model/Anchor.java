package dev.pratique.internal.classic.model;

/**
 * A key of a pattern, split into its anchor and the name of the field.
 *
 * @param name the key without its anchor
 */
public record Anchor(Kind kind, String name) {
  /** What a key asks of its field. */
  public enum Kind {
    /** {@code name}: the field must match. */
    NONE,
    /** {@code (name)}: the fields beside it count only if this one matches. */
    CONDITIONAL,
    /** {@code =(name)}: the field must match if it is there. */
    EQUALITY,
    /** {@code ^(name)}: some element of the list must match. */
    EXISTENCE,
    /** {@code X(name)}: the field must not be there. */
    NEGATION,
    /** {@code <(name)}: the whole pattern counts only if this field matches. */
    GLOBAL,
    /** {@code +(name)}: a mutation adds the field unless it is there. */
    ADD_IF_ABSENT
  }

  /** Splits a key; one with no anchor is of kind {@link Kind#NONE}. */
  public static Anchor parse(String key) {
    String text = key.strip();
    int open = text.indexOf('(');
    if (open < 0 || open > 1 || !text.endsWith(")") || text.length() < open + 3) {
      return new Anchor(Kind.NONE, key);
    }
    Kind kind =
        switch (text.charAt(0)) {
          case '(' -> Kind.CONDITIONAL;
          case '=' -> Kind.EQUALITY;
          case '^' -> Kind.EXISTENCE;
          case 'X' -> Kind.NEGATION;
          case '<' -> Kind.GLOBAL;
          case '+' -> Kind.ADD_IF_ABSENT;
          default -> Kind.NONE;
        };
    return new Anchor(kind, kind == Kind.NONE ? key : text.substring(open + 1, text.length() - 1));
  }
}
