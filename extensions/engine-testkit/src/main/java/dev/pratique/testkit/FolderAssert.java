package dev.pratique.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Incubating;
import dev.pratique.Manifests;
import dev.pratique.Status;
import dev.pratique.offline.check.Baseline;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.RepositoryCheck;
import dev.pratique.offline.check.Severity;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.report.Printable;
import dev.pratique.offline.report.TextReport;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asserts that the manifests, Helm charts and kustomizations in a folder comply with policies. They
 * are rendered, and get the API server's defaults.
 *
 * <pre>{@code
 * assertThatFolder(Path.of("deploy")).excluding("drafts").compliesWith(Path.of("policies"));
 * }</pre>
 *
 * <p>Each setting returns this assertion. Not thread-safe.
 */
@Incubating
public final class FolderAssert {
  private final Path folder;
  private final ResourceFiles.Builder files;
  private Consumer<RepositoryCheck> settings = check -> {};

  FolderAssert(Path folder) {
    this.folder = folder;
    this.files = ResourceFiles.builder().add(folder).render();
  }

  /** Leaves out the files and folders that match these globs. */
  public FolderAssert excluding(String... globs) {
    Stream.of(globs).forEach(files::exclude);
    return this;
  }

  /** Renders each chart with this file of values too. */
  public FolderAssert withHelmValues(Path values) {
    files.helmArguments(List.of("--values=" + values));
    return this;
  }

  /**
   * Tolerates the violations in a baseline, and removes mended ones from it. The file is written
   * anew when the system property {@code pratique.writeBaseline} is {@code true}.
   */
  public FolderAssert withBaseline(Path file) {
    boolean writes = Boolean.getBoolean("pratique.writeBaseline");
    return with(
        check ->
            check.configure(
                run -> run.baseline(writes ? Baseline.recordedIn(file) : Baseline.read(file))));
  }

  /** Tolerates the failures of policies that state a lower severity. */
  public FolderAssert failingAt(Severity threshold) {
    return with(check -> check.configure(run -> run.failAt(threshold)));
  }

  /** Changes any other setting of the check, such as its values, its engine or its reports. */
  public FolderAssert with(Consumer<RepositoryCheck> more) {
    settings = settings.andThen(more);
    return this;
  }

  /** Asserts compliance with the policies in these files and folders. */
  public void compliesWith(Path... policies) {
    compliesWith(Manifests.of(policies));
  }

  /**
   * Asserts that every input can be used, that a rule applies to at least one resource, and that
   * none fails or has an error. The failure lists each violation with its file and line.
   */
  public void compliesWith(Manifests policies) {
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    RepositoryCheck check =
        RepositoryCheck.of(policies, files).configure(run -> run.output(TextReport.to(report)));
    settings.accept(check);
    CheckSummary summary = check.run();
    if (!summary.isSuccess()
        || Stream.of(Status.values()).allMatch(each -> summary.count(each) == 0)) {
      throw new AssertionError(
          "Expected "
              + folder
              + " to comply with the policies"
              + Descriptions.section("Inputs that cannot be used:", lines(summary.errors()))
              + Descriptions.section("Results:", report.toString(UTF_8).strip())
              + Descriptions.section("Notes:", lines(summary.notes())));
    }
  }

  private static String lines(List<?> entries) {
    return entries.stream()
        .map(Object::toString)
        .map(Printable::line)
        .collect(Collectors.joining("\n"));
  }
}
