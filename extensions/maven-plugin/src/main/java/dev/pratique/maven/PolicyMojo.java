package dev.pratique.maven;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.image.DockerConfig;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.offline.input.RemoteFiles;
import dev.pratique.offline.report.DiagnosticText;
import dev.pratique.offline.report.Printable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.crypto.DefaultSettingsDecryptionRequest;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.jspecify.annotations.Nullable;

/** What all goals share: where the policies are, and how a run starts and ends. */
@SuppressWarnings("NullAway.Init")
abstract class PolicyMojo extends AbstractMojo {
  private static final String CLASS_PATH = "classpath:";

  /**
   * The files and folders of policies and exceptions. An entry may also be a URL, a Git repository,
   * or <code>classpath:FOLDER</code> for a folder in a dependency of this plugin.
   */
  @Parameter(property = "pratique.policies")
  private List<String> policies = new ArrayList<>();

  /** The branch or tag of the Git repositories among the policies. */
  @Parameter(property = "pratique.gitBranch")
  private @Nullable String gitBranch;

  /** The server in <code>settings.xml</code> that has the login for those repositories. */
  @Parameter(property = "pratique.gitServer")
  private @Nullable String gitServer;

  /** Raises or lowers limits, each by the name that its error gives. */
  @Parameter private LimitSettings limits = new LimitSettings();

  /** Lets policies reach image registries, with Docker's credentials. */
  @Parameter(property = "pratique.registry", defaultValue = "false")
  private boolean registry;

  /** Sigstore's <code>trusted_root.json</code>, for keyless signatures. */
  @Parameter(property = "pratique.trustedRoot")
  private @Nullable File trustedRoot;

  /** Where the reports go; by default, <code>pratique</code> in the build directory. */
  @Parameter(property = "pratique.reportsDirectory")
  private @Nullable File reportsDirectory;

  /** Skips the goal. */
  @Parameter(property = "pratique.skip", defaultValue = "false")
  private boolean skip;

  @Parameter(defaultValue = "${basedir}", readonly = true, required = true)
  private File basedir;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  @Inject private SettingsDecrypter decrypter;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    if (skip || isTrialForAnotherModule()) {
      getLog().info("Skipped.");
      return;
    }
    try {
      run();
    } catch (InvalidInputException e) {
      e.diagnostics().forEach(this::report);
      throw new MojoFailureException(
          "An input cannot be used: " + Printable.line(e.diagnostics().get(0).toString()));
    } catch (IOException | UncheckedIOException e) {
      throw new MojoExecutionException("A file cannot be written or read", e);
    } catch (IllegalArgumentException e) {
      throw new MojoExecutionException("The configuration is wrong: " + e.getMessage(), e);
    }
  }

  abstract void run() throws IOException, MojoFailureException;

  // Paths that are typed on the command line are meant from where Maven was started.
  private boolean isTrialForAnotherModule() {
    return execution.getSource() == MojoExecution.Source.CLI
        && session.getUserProperties().containsKey("pratique.policies")
        && project.getPlugin(execution.getPlugin().getKey()) == null
        && !project.equals(session.getTopLevelProject());
  }

  final Manifests policies() {
    List<Manifests> sources = required("policies", policies).stream().map(this::open).toList();
    return (within, documents, problems) ->
        sources.forEach(source -> source.read(within, documents, problems));
  }

  private Manifests open(String location) {
    if (location.startsWith(CLASS_PATH)) {
      return Manifests.classpath(location.substring(CLASS_PATH.length()));
    }
    return RemoteFiles.isUrl(location) ? remote().open(location) : Manifests.of(path(location));
  }

  private RemoteFiles remote() {
    if (session.isOffline()) {
      throw new IllegalArgumentException(
          "policies at a URL cannot be fetched while Maven is offline");
    }
    RemoteFiles files = RemoteFiles.anonymous().withBranch(requireNonNullElse(gitBranch, ""));
    if (gitServer == null) {
      return files;
    }
    Server stored = session.getSettings().getServer(gitServer);
    if (stored == null) {
      throw new IllegalArgumentException("settings.xml has no server `" + gitServer + "`");
    }
    Server server = decrypter.decrypt(new DefaultSettingsDecryptionRequest(stored)).getServer();
    return files.withLogin(
        requireNonNullElse(server.getUsername(), ""), requireNonNullElse(server.getPassword(), ""));
  }

  /** Returns those of the policies' locations that are files or folders. */
  final List<Path> policyPaths() {
    return required("policies", policies).stream()
        .filter(location -> !location.startsWith(CLASS_PATH) && !RemoteFiles.isUrl(location))
        .map(this::path)
        .toList();
  }

  static List<String> required(String parameter, List<String> values) {
    if (values.isEmpty() || values.stream().anyMatch(value -> value == null || value.isBlank())) {
      throw new IllegalArgumentException(
          "set <" + parameter + "> or -Dpratique." + parameter + ", with no empty entry");
    }
    return values.stream().map(String::strip).toList();
  }

  final Path path(String relative) {
    return basedir.toPath().resolve(relative).normalize();
  }

  final Path buildDirectory() {
    return path(project.getFile() == null ? "target" : project.getBuild().getDirectory());
  }

  /** Returns a report's file. Two executions of one goal get two names. */
  final Path reportFile(String prefix, String extension) throws IOException {
    Path folder =
        reportsDirectory == null ? buildDirectory().resolve("pratique") : reportsDirectory.toPath();
    String id = execution.getExecutionId();
    String suffix =
        id.equals("default") || id.equals("default-cli")
            ? ""
            : "-" + id.replaceAll("[^\\w.-]", "_");
    return Files.createDirectories(folder)
        .resolve(prefix + execution.getGoal() + suffix + extension);
  }

  final Limits limits() {
    return limits.toLimits();
  }

  final void configure(PolicyEngine.Builder engine) {
    if (registry || trustedRoot != null) {
      ImageSettings.Builder images = ImageSettings.builder();
      if (registry) {
        images.registry(HttpRegistry.builder().allowPlainHttpOnLoopback().build());
        images.credentials(DockerConfig.fromEnvironment().withHelpers());
      }
      engine.extension(
          (trustedRoot == null ? images : images.trustedRoot(trustedRoot.toPath())).build());
    }
  }

  final void report(Diagnostic problem) {
    log(DiagnosticText.of(problem), problem.isError() ? getLog()::error : getLog()::warn);
  }

  /** Logs a text line by line, with paths from the module's folder. */
  final void log(String text, Consumer<String> level) {
    text.replace(basedir + File.separator, "").strip().lines().forEach(level);
  }
}
