package dev.pratique.cli.command;

import dev.pratique.Compilation;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.input.PolicyLoader;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.scenario.Scenario;
import dev.pratique.spi.HostResolver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what stands in for a cluster, and what policies may reach. */
final class EngineOptions {
  @Option(
      names = {"-e", "--exception", "--exceptions"},
      split = ",",
      paramLabel = "PATH",
      description = "Policy exceptions.")
  private List<String> exceptions = new ArrayList<>();

  @Option(
      names = {"-f", "--values-file"},
      paramLabel = "FILE",
      description = "Values of variables, namespace labels and subresources.")
  private @Nullable String valuesFile;

  @Option(
      names = {"-s", "--set"},
      split = ",",
      paramLabel = "NAME=VALUE",
      description = "The value of a variable.")
  private List<String> settings = new ArrayList<>();

  @Option(
      names = {"-u", "--userinfo"},
      paramLabel = "FILE",
      description = "The user, with groups and roles.")
  private @Nullable String userInfo;

  @Option(
      names = "--context-file",
      paramLabel = "FILE",
      description = "Resources and image data that policies look up.")
  private @Nullable String contextFile;

  @Option(
      names = {"--target-resource", "--target-resources"},
      split = ",",
      paramLabel = "PATH",
      description = "Stored resources: mutation targets, clone sources, ConfigMaps.")
  private List<String> targets = new ArrayList<>();

  @Option(
      names = "--parameter-resource",
      split = ",",
      paramLabel = "PATH",
      description = "Parameters of admission policies.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = {"--crd-paths", "--crd-path"},
      split = ",",
      paramLabel = "PATH",
      description = "CustomResourceDefinitions, for the plurals and scopes of their kinds.")
  private List<String> definitions = new ArrayList<>();

  @Mixin private ImageOptions images = new ImageOptions();

  @Option(names = "--resolve-hosts", description = "Lets is_external_url look up host names.")
  private boolean resolveHosts;

  @Mixin private GitOptions git = new GitOptions();
  @Mixin private LimitOptions limits = new LimitOptions();

  Inputs inputs(Terminal terminal) {
    Inputs inputs = new Inputs(terminal, limits.limits());
    inputs.fetchWith(git.remote());
    return inputs;
  }

  /** Returns the paths of all files that these flags name. */
  List<String> paths() {
    List<String> paths = new ArrayList<>(exceptions);
    paths.addAll(targets);
    paths.addAll(parameters);
    paths.addAll(definitions);
    paths.addAll(images.paths());
    for (String file : new @Nullable String[] {valuesFile, userInfo, contextFile}) {
      if (file != null) {
        paths.add(file);
      }
    }
    return paths;
  }

  Scenario.Builder scenario(Inputs inputs) {
    Scenario.Builder scenario = Scenario.builder().limits(inputs.limits());
    if (valuesFile != null) {
      scenario.values(inputs.open(valuesFile));
    }
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw new CommandException("--set takes NAME=VALUE, but got `" + setting + "`");
      }
      scenario.value(setting.substring(0, equals).strip(), setting.substring(equals + 1).strip());
    }
    if (userInfo != null) {
      scenario.userInfo(inputs.open(userInfo));
    }
    if (contextFile != null) {
      scenario.context(inputs.open(contextFile));
    }
    for (List<String> stored : List.of(definitions, targets, parameters)) {
      if (!stored.isEmpty()) {
        scenario.resources(inputs.open(stored));
      }
    }
    return scenario;
  }

  /** Compiles the policies at these paths with the exceptions; there has to be at least one. */
  Compilation compile(Scenario scenario, Inputs inputs, List<String> paths, Manifests... more) {
    PolicyEngine.Builder engine = PolicyEngine.builder().limits(inputs.limits()).sources(scenario);
    if (resolveHosts) {
      engine.hostResolver(HostResolver.system());
    }
    images.configure(engine);
    List<String> all = new ArrayList<>(paths);
    all.addAll(exceptions);
    return PolicyLoader.requireAny(PolicyLoader.load(engine.build(), inputs, all, more), paths);
  }
}
