package dev.pratique.maven;

import dev.pratique.Manifests;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.RepositoryCheck;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.Printable;
import dev.pratique.offline.scenario.Scenario;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What the goals that run policies on a repository's resources share. */
abstract class ResourcesMojo extends PolicyMojo {
  private static final String USUAL_BASELINE = "pratique-baseline.yaml";

  /** The files and folders to check. Helm charts and kustomizations are found below them. */
  @Parameter(property = "pratique.resources")
  private List<String> resources = new ArrayList<>();

  /** Checks only the files that match one of these globs. */
  @Parameter(property = "pratique.includes")
  private List<String> includes = new ArrayList<>();

  /** Leaves out the files and folders that match. A glob without a slash applies at any depth. */
  @Parameter(property = "pratique.excludes")
  private List<String> excludes = new ArrayList<>();

  /** Renders charts and kustomizations, with the programs on the <code>PATH</code>. */
  @Parameter(property = "pratique.render", defaultValue = "true")
  private boolean render;

  /** Files of values for each chart. */
  @Parameter(property = "pratique.helmValues")
  private List<String> helmValues = new ArrayList<>();

  /** Further arguments for each <code>helm template</code>, such as <code>--set=a=b</code>. */
  @Parameter private List<String> helmArguments = new ArrayList<>();

  /**
   * Further arguments for each <code>kustomize build</code>, such as <code>--enable-helm</code>.
   */
  @Parameter(property = "pratique.kustomizeArguments")
  private List<String> kustomizeArguments = new ArrayList<>();

  /** Fills in the API server's defaults first, so that the verdict is a cluster's. */
  @Parameter(property = "pratique.serverDefaults", defaultValue = "true")
  private boolean serverDefaults;

  /** Files and folders of resources that policies can look up, but that are not checked. */
  @Parameter(property = "pratique.clusterResources")
  private List<String> clusterResources = new ArrayList<>();

  /** A Kyverno <code>Values</code> file, with variables and the labels of namespaces. */
  @Parameter(property = "pratique.valuesFile")
  private @Nullable File valuesFile;

  /** A Kyverno <code>UserInfo</code> file, with the user who applies the resources. */
  @Parameter(property = "pratique.userInfo")
  private @Nullable File userInfo;

  /** The file of tolerated violations; by default, <code>pratique-baseline.yaml</code>. */
  @Parameter(property = "pratique.baseline")
  private @Nullable File baseline;

  final Path baselineFile() {
    return baseline == null ? path(USUAL_BASELINE) : baseline.toPath();
  }

  /** A baseline that was asked for has to be there. */
  final boolean hasBaseline() {
    return baseline != null || Files.exists(baselineFile());
  }

  /** Runs the check, and logs what is wrong with the inputs. */
  final CheckSummary check(Consumer<ResourceCheck> settings) {
    RepositoryCheck check =
        RepositoryCheck.of(policies(), files())
            .limits(limits())
            .scenario(this::describeCluster)
            .engine(this::configure)
            .problems(this::report)
            .configure(settings);
    CheckSummary summary = (serverDefaults ? check : check.withoutServerDefaults()).run();
    summary.notes().forEach(note -> log(Printable.line(note), getLog()::info));
    return summary;
  }

  private ResourceFiles.Builder files() {
    ResourceFiles.Builder files = ResourceFiles.builder();
    required("resources", resources).forEach(root -> files.add(path(root)));
    includes.forEach(files::include);
    excludes.forEach(files::exclude);
    List<Path> policyPaths = policyPaths();
    files.exclude(found -> isNotDeployed(found, policyPaths));
    helmValues.forEach(values -> files.helmArguments(List.of("--values=" + path(values))));
    files.helmArguments(helmArguments).kustomizeArguments(kustomizeArguments);
    return render ? files.render() : files;
  }

  /** A folder that holds a whole project also holds what was built, and fixtures that must fail. */
  private boolean isNotDeployed(Path found, List<Path> policyPaths) {
    if (policyPaths.stream().anyMatch(found::startsWith)
        && Files.exists(found.resolve("kyverno-test.yaml"))) {
      log("left out the fixtures in " + Printable.line(found.toString()), getLog()::info);
      return true;
    }
    return found.equals(buildDirectory())
        || found.equals(baselineFile())
        || (found.endsWith("target") && Files.exists(found.resolveSibling("pom.xml")));
  }

  private void describeCluster(Scenario.Builder scenario) {
    if (valuesFile != null) {
      scenario.values(Manifests.of(valuesFile.toPath()));
    }
    if (userInfo != null) {
      scenario.userInfo(Manifests.of(userInfo.toPath()));
    }
    clusterResources.forEach(stored -> scenario.resources(Manifests.of(path(stored))));
  }
}
