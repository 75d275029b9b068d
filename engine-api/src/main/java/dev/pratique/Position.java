package dev.pratique;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in a file. Immutable. */
public final class Position {
  private final String file;
  private final int line;
  private final int column;

  private Position(String file, int line, int column) {
    this.file = requireNonNull(file);
    this.line = line;
    this.column = column;
  }

  /** Returns a position. Lines and columns count from 1, and 0 says that they are not known. */
  public static Position of(String file, int line, int column) {
    return new Position(file, line, column);
  }

  /** Returns the file's path as it was given, or the name of a text or tree. */
  public String file() {
    return file;
  }

  /** Returns the line, from 1; 0 if the input was not text. */
  public int line() {
    return line;
  }

  /** Returns the column, from 1; 0 if the input was not text. */
  public int column() {
    return column;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Position that
        && file.equals(that.file)
        && line == that.line
        && column == that.column;
  }

  @Override
  public int hashCode() {
    return Objects.hash(file, line, column);
  }

  /** Returns {@code file:line:column}, or only the file if the line is not known. */
  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line + ":" + column;
  }
}
