package dev.pratique.internal.document.yaml;

import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.tokens.Token;

/** Takes a tab between tokens for a space, as YAML and Kubernetes do and SnakeYAML does not. */
final class TabTolerantScanner implements Scanner {
  private final TextCursor cursor;
  private final Scanner scanner;

  TabTolerantScanner(Scanner scanner, TextCursor cursor) {
    this.cursor = cursor;
    this.scanner = scanner;
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    scanAhead();
    return scanner.checkToken(choices);
  }

  @Override
  public Token peekToken() {
    scanAhead();
    return scanner.peekToken();
  }

  @Override
  public Token getToken() {
    scanAhead();
    return scanner.getToken();
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }

  private void scanAhead() {
    while (true) {
      try {
        scanner.checkToken(Token.ID.StreamEnd);
        return;
      } catch (ScannerException e) {
        if (!e.getProblem().contains("cannot start any token") || !isAtSeparatingTab()) {
          throw e;
        }
        cursor.forward(cursor.blanksAhead());
      }
    }
  }

  /** Returns whether the next character is a tab that does not indent a block. */
  private boolean isAtSeparatingTab() {
    return cursor.peek() == '\t'
        && (cursor.startsWithBracket()
            || !cursor.isInIndentation()
            || "\r\n#\0".indexOf(cursor.peek(cursor.blanksAhead())) >= 0);
  }
}
