package dev.pratique.cli.command;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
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
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Leaves out the files and folders of resources that match.")
  private List<String> excludes = new ArrayList<>();

  @Option(
      names = "--render",
      description = "Renders the Helm charts and kustomizations in folders of resources.")
  private boolean renders;

  @Option(
      names = "--helm-values",
      split = ",",
      paramLabel = "FILE",
      description = "Values for each chart; implies --render.")
  private List<String> helmValues = new ArrayList<>();

  @Option(
      names = "--kustomize-argument",
      paramLabel = "ARG",
      description =
          "An argument for each kustomize build, such as --enable-helm; implies --render.")
  private List<String> kustomizeArguments = new ArrayList<>();

  @Option(
      names = "--server-defaults",
      description = "Fills in the API server's defaults first, for the verdict of a cluster.")
  private boolean appliesDefaults;

  @Option(
      names = "--json",
      split = ",",
      paramLabel = "PATH",
      description = "Documents that are no resources, for policies in JSON mode.")
  private List<String> payloads = new ArrayList<>();

  @Option(
      names = "--envoy-payload",
      split = ",",
      paramLabel = "PATH",
      description = "Envoy's check requests, for policies in Envoy mode.")
  private List<String> envoyChecks = new ArrayList<>();

  @Option(
      names = "--http-payload",
      split = ",",
      paramLabel = "PATH",
      description = "HTTP check requests, for policies in HTTP mode.")
  private List<String> httpChecks = new ArrayList<>();

  /** Returns the paths of all files and folders that these flags name. */
  List<String> paths() {
    return Stream.of(resources, helmValues, payloads, envoyChecks, httpChecks)
        .flatMap(List::stream)
        .toList();
  }

  /** Returns what {@code --resource} gives, which with {@code --cluster} is names. */
  List<String> names() {
    return resources;
  }

  void requireAny() {
    if (paths().size() == helmValues.size()) {
      throw new CommandException(
          "there is nothing to check; give --resource PATH, or --resource - for standard input");
    }
  }

  ResourceFiles.Builder files(Inputs inputs) {
    ResourceFiles.Builder files = inputs.resources(resources);
    try {
      excludes.forEach(files::exclude);
    } catch (IllegalArgumentException e) {
      throw new CommandException("--exclude " + e.getMessage());
    }
    helmValues.forEach(file -> files.helmArguments(List.of("--values=" + Inputs.path(file))));
    files.kustomizeArguments(kustomizeArguments);
    return renders || !helmValues.isEmpty() || !kustomizeArguments.isEmpty()
        ? files.render()
        : files;
  }

  /** Completes a scenario with the resources that are checked. */
  Scenario scenario(Scenario.Builder standIns, ResourceFiles files) {
    return (appliesDefaults ? standIns.serverDefaults() : standIns)
        .lookUpAmong(files.documents())
        .build();
  }

  /** Gives each group of payloads, and the way its documents become requests. */
  void forEachPayloadGroup(
      Inputs inputs, BiConsumer<Manifests, Function<Manifest, Request>> group) {
    group.accept(inputs.openPayloads(payloads), Request::payload);
    group.accept(inputs.openPayloads(envoyChecks), Request::envoyCheck);
    group.accept(inputs.openPayloads(httpChecks), Request::httpCheck);
  }
}
