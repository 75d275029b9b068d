package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Diagnostic;
import dev.pratique.cli.report.Checked;
import dev.pratique.cli.report.Format;
import dev.pratique.cli.report.Summary;
import dev.pratique.report.Reports;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends what {@code apply} finds to the terminal and to files. Only {@link #render} is thread-safe.
 */
final class ApplyOutput {
  /** All that one resource adds to the output. */
  @SuppressWarnings("ArrayRecordComponent")
  record Rendered(
      byte[] results, Summary summary, List<OutputFiles.Document> documents, String piped) {}

  private final Terminal terminal;
  private final Inputs inputs;
  private final Reports reports;
  private final Format format;
  private final @Nullable OutputFiles files;
  private final boolean pipesResources;
  private final Progress progress;
  private final Summary summary = new Summary();
  private boolean hasResults;

  ApplyOutput(
      Terminal terminal,
      Inputs inputs,
      Reports reports,
      Format format,
      @Nullable OutputFiles files,
      boolean pipesResources) {
    this.terminal = terminal;
    this.inputs = inputs;
    this.reports = reports;
    this.format = format;
    this.files = files;
    this.pipesResources = pipesResources;
    this.progress = new Progress(terminal, System::nanoTime);
  }

  void begin() {
    print(format.header().getBytes(UTF_8));
  }

  Rendered render(Checked checked) {
    return new Rendered(
        format.render(checked).getBytes(UTF_8),
        Summary.of(checked, reports),
        files == null ? List.of() : files.documentsOf(checked),
        pipesResources ? checked.resultingYaml() : "");
  }

  void write(Rendered rendered) {
    if (rendered.results.length > 0) {
      progress.hide();
      print((hasResults ? format.separator() : format.beforeFirst()).getBytes(UTF_8));
      print(rendered.results);
      hasResults = true;
    }
    if (pipesResources) {
      terminal.out().print(rendered.piped);
    }
    if (files != null) {
      rendered.documents.forEach(files::write);
    }
    summary.add(rendered.summary);
    progress.advance();
  }

  void report(Diagnostic problem) {
    progress.hide();
    if (terminal.isInteractive()) {
      terminal.out().flush();
    }
    inputs.report(problem);
  }

  Summary end() {
    progress.hide();
    print(format.footer(summary, inputs.errors()).getBytes(UTF_8));
    if (progress.count() == 0) {
      inputs.note("no resource was checked");
    } else if (summary.total() == 0) {
      inputs.note("no rule applied to any resource; `pratique explain` says why");
    }
    return summary;
  }

  private void print(byte[] text) {
    if (pipesResources) {
      terminal.err().append(new String(text, UTF_8)).flush();
    } else {
      terminal.out().write(text, 0, text.length);
    }
  }
}
