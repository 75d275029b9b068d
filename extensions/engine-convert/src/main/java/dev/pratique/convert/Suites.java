package dev.pratique.convert;

import dev.pratique.Manifest;
import dev.pratique.convert.internal.check.Effects;
import dev.pratique.convert.internal.check.Probe;
import dev.pratique.convert.internal.policy.Output;
import dev.pratique.convert.internal.suite.ConvertedSuite;
import dev.pratique.convert.internal.suite.DerivedSuite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lays out the suites of a conversion, each in a folder of its own under {@code tests}. */
final class Suites {
  private final List<PolicyConversion> policies;
  private final Map<String, String> policyFiles;
  private final PolicyConversion.Setup setup;
  private final List<String> remarks;
  private final Map<String, String> files = new LinkedHashMap<>();
  private final Set<String> folders = new HashSet<>();

  Suites(
      List<PolicyConversion> policies,
      Map<String, String> policyFiles,
      PolicyConversion.Setup setup,
      List<String> remarks) {
    this.policies = policies;
    this.policyFiles = policyFiles;
    this.setup = setup;
    this.remarks = remarks;
  }

  /**
   * Returns the files of the derived suites, and of the conversions of those among some documents.
   */
  Map<String, String> write(List<Manifest> documents) {
    for (PolicyConversion policy : policies) {
      List<Map<Probe, Effects>> tried = List.copyOf(policy.tried.values());
      add(
          "derived",
          policy.stem(),
          DerivedSuite.of(policy.stem(), policy.documents, tried, setup.check(), setup.schemas()));
    }
    Map<Path, List<ConvertedSuite.Source>> sources = new HashMap<>();
    for (PolicyConversion policy : policies) {
      sources
          .computeIfAbsent(ConvertedSuite.fileOf(policy.source()), unseen -> new ArrayList<>())
          .add(
              new ConvertedSuite.Source(
                  Converter.qualifiedName(policy.source().tree()),
                  policy.documents,
                  List.copyOf(policy.files().keySet())));
    }
    for (Manifest suite : documents) {
      if (suite.position().file().matches("(.*[/\\\\])?kyverno-test\\.ya?ml")) {
        String name =
            suite.tree().at("/metadata/name").asText(suite.tree().path("name").asText("suite"));
        add(
            "converted",
            name,
            new ConvertedSuite(suite, sources, policyFiles, setup.limits(), remarks::add).files());
      }
    }
    return files;
  }

  private void add(String group, String name, Map<String, String> suite) {
    String folder = "tests/" + Output.unique(group + "/" + Output.safe(name), folders) + "/";
    suite.forEach((file, text) -> files.put(folder + file, text));
  }
}
