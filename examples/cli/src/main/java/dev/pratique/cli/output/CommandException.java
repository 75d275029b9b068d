package dev.pratique.cli.output;

/** A command cannot go on, for a reason that its user can mend. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CommandException(String message) {
    super(message);
  }
}
