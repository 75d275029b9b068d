package dev.pratique.cli.command;

/** As with Kyverno, every kind of failure exits with 1. */
final class ExitCodes {
  static final int OK = 0;
  static final int FAILED = 1;

  private ExitCodes() {}
}
