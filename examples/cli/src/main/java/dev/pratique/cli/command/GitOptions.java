package dev.pratique.cli.command;

import dev.pratique.offline.input.RemoteFiles;
import picocli.CommandLine.Option;

/** The flags for policies and suites in a Git repository. */
final class GitOptions {
  @Option(
      names = {"-b", "--git-branch"},
      paramLabel = "NAME",
      description = "The branch or tag of a Git URL, whose path may then go on to a folder.")
  private String branch = "";

  @Option(names = "--username", paramLabel = "NAME", description = "The user for a Git repository.")
  private String user = "";

  @Option(
      names = "--password",
      paramLabel = "TOKEN",
      description = "That user's password or token (default: $PRATIQUE_GIT_PASSWORD).")
  private String password = System.getenv().getOrDefault("PRATIQUE_GIT_PASSWORD", "");

  RemoteFiles remote() {
    RemoteFiles files = RemoteFiles.anonymous().withBranch(branch);
    return user.isEmpty() && password.isEmpty() ? files : files.withLogin(user, password);
  }
}
