package dev.pratique.internal.document.input;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;

/** A part of the input that gives a diagnostic in place of documents. */
record Unreadable(Diagnostic problem) implements DocumentPart {
  static Unreadable file(String name, String message, String help) {
    return new Unreadable(
        Problem.error(Code.UNREADABLE_FILE, Position.of(name, 0, 0), message, help));
  }

  static Unreadable file(String name, IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return file(name, "there is no such file or folder", "check the path");
    }
    if (cause instanceof AccessDeniedException) {
      return file(name, "permission to read it is denied", "check its owner and mode");
    }
    return file(name, "it cannot be read: " + cause.getMessage(), "check the path");
  }

  @Override
  public void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    problems.accept(problem);
  }
}
