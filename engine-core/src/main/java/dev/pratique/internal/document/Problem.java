package dev.pratique.internal.document;

import dev.pratique.Diagnostic;
import dev.pratique.Position;
import java.util.Optional;

/**
 * A diagnostic.
 *
 * @param clusterRefusal present if Kyverno's policy webhook refuses the document for this, even
 *     where it is only a warning here; it holds Kyverno's words if people look for them, and is
 *     else empty
 */
public record Problem(
    Code kind,
    boolean isError,
    Position position,
    String message,
    String help,
    Optional<String> policy,
    Optional<String> rule,
    Optional<String> clusterRefusal)
    implements Diagnostic {
  /** Returns an error that lies in no policy. */
  public static Problem error(Code code, Position position, String message, String help) {
    return new Problem(
        code, true, position, message, help, Optional.empty(), Optional.empty(), Optional.empty());
  }

  @Override
  public String code() {
    return kind.id();
  }

  @Override
  public String toString() {
    return position
        + (isError ? " error[" : " warning[")
        + code()
        + "] "
        + message
        + " (help: "
        + help
        + ")";
  }
}
