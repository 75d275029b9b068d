package dev.pratique.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of {@code kyverno apply} that have nothing to change here. */
@SuppressWarnings("UnusedVariable")
final class IgnoredFlags {
  @Option(
      names = {
        "--continue-on-error",
        "--continue-on-fail",
        "--remove-color",
        "--show-performance",
        "--exceptions-within-policies"
      },
      hidden = true)
  private boolean needless;

  @Option(
      names = {"-v", "--v", "--batch-size", "--concurrent"},
      hidden = true)
  private List<String> needlessSettings = new ArrayList<>();
}
