package dev.pratique.internal.document.input;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.JsonText;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;

/** All that reading some input gave. */
record Reading(List<Manifest> documents, List<Diagnostic> problems) {
  static Reading of(Manifests manifests, Limits limits) {
    Reading reading = new Reading(new ArrayList<>(), new ArrayList<>());
    manifests.read(limits, reading.documents::add, reading.problems::add);
    return reading;
  }

  static Reading of(Manifests manifests) {
    return of(manifests, Limits.defaults());
  }

  static Reading of(String text) {
    return of(new ManifestSources().text("a.yaml", text));
  }

  static Reading of(byte[] bytes) {
    return of(new ManifestSources().stream("a.yaml", new ByteArrayInputStream(bytes)));
  }

  /** Returns the documents as JSON with single quotes, followed by the diagnostics. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    documents.forEach(document -> lines.add(JsonText.write(document.tree()).replace('"', '\'')));
    problems.forEach(problem -> lines.add(problem.toString()));
    return lines;
  }
}
