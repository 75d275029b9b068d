package dev.pratique.cli;

import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.cli.report.Checked;
import dev.pratique.cli.report.PolicyReportFormat;
import dev.pratique.report.Reports;
import dev.pratique.testkit.Scenario;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Loads the engine's classes on a second core while the first parses the arguments. Those two take
 * most of a short run. It rehearses with the first few policies, which have no data source to
 * reach, and throws the results away.
 */
final class HeadStart implements Runnable {
  private static final int POLICIES = 20;
  private static final long LARGEST_FILE = 1 << 20;
  private static final String POD =
      "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}";

  private final File policies;

  private HeadStart(File policies) {
    this.policies = policies;
  }

  /** Starts if the arguments look like {@code COMMAND POLICY...}. A pipe is left unread. */
  static void begin(String[] arguments) {
    File first = new File(arguments.length > 1 ? arguments[1] : "");
    if (first.isFile()
        && first.length() < LARGEST_FILE
        && Runtime.getRuntime().availableProcessors() > 1) {
      Workers.daemon(new HeadStart(first)).start();
    }
  }

  @Override
  public void run() {
    try {
      rehearse();
    } catch (RuntimeException e) {
      // The real run meets the same problem, and reports it.
    }
  }

  private void rehearse() {
    List<Manifests> parts = new ArrayList<>();
    Manifests.of(policies.toPath())
        .split(
            Limits.defaults(),
            part -> {
              if (parts.size() < POLICIES) {
                parts.add(part);
              }
            });
    Scenario scenario = Scenario.builder().build();
    PolicySet compiled =
        PolicyEngine.builder()
            .sources(scenario)
            .build()
            .compile(parts.toArray(new Manifests[0]))
            .policies();
    Manifest pod = Manifests.text(POD).read().get(0);
    Checked checked =
        new Checked(pod, scenario.evaluate(compiled, pod, EvaluationOptions.defaults()));
    new PolicyReportFormat(Reports.openReports(), true, Instant.EPOCH).render(checked);
  }
}
