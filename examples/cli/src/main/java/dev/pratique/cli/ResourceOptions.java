package dev.pratique.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that say what is to be checked. */
final class ResourceOptions {
  @Option(
      names = {"-r", "--resource", "--resources"},
      split = ",",
      paramLabel = "PATH",
      description = "Files or folders of resources; - is standard input.")
  private List<String> resources = new ArrayList<>();

  @Option(
      names = "--json",
      split = ",",
      paramLabel = "PATH",
      description = "Documents that are no resources, for policies in JSON mode.")
  private List<String> payloads = new ArrayList<>();

  List<String> resources() {
    return resources;
  }

  List<String> payloads() {
    return payloads;
  }

  void requireAny() {
    if (resources.isEmpty() && payloads.isEmpty()) {
      throw new CommandException(
          "there is nothing to check; give --resource PATH, or --resource - for standard input");
    }
  }
}
