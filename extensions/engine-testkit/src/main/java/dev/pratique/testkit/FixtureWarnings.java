package dev.pratique.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Linter;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.offline.report.DiagnosticText;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs each misspelt field of a resource under test once, since no rule sees it. Thread-safe. */
final class FixtureWarnings {
  private final Linter linter;
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  /** Takes the stored resources, whose CustomResourceDefinitions give other kinds a schema. */
  FixtureWarnings(Manifests stored) {
    this.linter = PolicyEngine.create().linter(stored);
  }

  void check(Request request) {
    Manifest resource = request.manifest().orElseGet(() -> new Unwritten(request.resource()));
    for (Diagnostic warning : linter.checkResource(resource)) {
      if (logged.add(warning.toString())) {
        log(warning);
      }
    }
  }

  static void log(Diagnostic warning) {
    System.getLogger("dev.pratique.testkit")
        .log(System.Logger.Level.WARNING, DiagnosticText.of(warning));
  }

  /** A resource that was built in Java, whose positions are JSON Pointers. */
  private record Unwritten(JsonNode tree) implements Manifest {
    @Override
    public Position positionOf(String pointer) {
      return Position.of("resource#" + pointer, 0, 0);
    }
  }
}
