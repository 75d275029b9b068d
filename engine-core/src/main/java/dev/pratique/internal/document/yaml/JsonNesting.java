package dev.pratique.internal.document.yaml;

/** Follows JSON byte by byte, to find where its documents and the items of a list begin. */
final class JsonNesting {
  /** What lies just before a byte. */
  enum Boundary {
    NONE,
    DOCUMENT,
    FIRST_ITEM,
    /** The byte is the comma between two items. */
    ITEM,
    NOT_JSON
  }

  private static final String ITEMS = "items";

  private int depth;
  private boolean isAfterDocument;
  private boolean isInText;
  private boolean isEscaped;
  private boolean isInItems;
  private boolean isBeforeFirstItem;
  // How much of the last text equals "items", or -1.
  private int matched;

  Boundary accept(byte c) {
    if (isInText) {
      acceptInText(c);
      return Boundary.NONE;
    }
    if (c == ' ' || c == '\t') {
      return Boundary.NONE;
    }
    Boundary boundary = isBeforeFirstItem ? Boundary.FIRST_ITEM : Boundary.NONE;
    isBeforeFirstItem = false;
    switch (c) {
      case '"' -> {
        isInText = true;
        matched = 0;
      }
      case '{', '[' -> {
        if (++depth == 1 && isAfterDocument) {
          return c == '{' ? Boundary.DOCUMENT : Boundary.NOT_JSON;
        }
        if (depth == 2) {
          isInItems = c == '[' && matched == ITEMS.length();
          isBeforeFirstItem = isInItems;
        }
      }
      case '}', ']' -> isAfterDocument = --depth == 0;
      case ',' -> {
        return depth == 2 && isInItems ? Boundary.ITEM : boundary;
      }
      case '\'', '#', '&' -> {
        return Boundary.NOT_JSON;
      }
      default -> {
        return depth == 0 ? Boundary.NOT_JSON : boundary;
      }
    }
    return boundary;
  }

  private void acceptInText(byte c) {
    if (c == '"' && !isEscaped) {
      isInText = false;
      return;
    }
    isEscaped = c == '\\' && !isEscaped;
    matched =
        matched >= 0 && matched < ITEMS.length() && ITEMS.charAt(matched) == c ? matched + 1 : -1;
  }
}
