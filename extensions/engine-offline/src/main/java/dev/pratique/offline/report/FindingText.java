package dev.pratique.offline.report;

import dev.pratique.Position;
import dev.pratique.Violation;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import java.util.List;

/** The text of a finding, as several formats show it. */
final class FindingText {
  private static final int MOST_FIELDS = 100;

  private FindingText() {}

  /** Returns the offending fields that a report lists, since there may be a million. */
  static List<Violation> shownFields(Finding finding) {
    List<Violation> all = finding.result().violations();
    return all.subList(0, Math.min(all.size(), MOST_FIELDS));
  }

  /** Returns where the first offending field was written, or else the document. */
  static Position position(CheckedResource resource, Finding finding) {
    return resource.manifest().positionOf(finding.result().path().orElse(""));
  }

  /** Returns the message. The lines of its author stay; a name that it quotes cannot add one. */
  static String message(CheckedResource resource, Finding finding) {
    String message = finding.result().message().strip();
    for (String name : List.of(resource.request().name(), resource.request().namespace())) {
      message = name.contains("\n") ? message.replace(name, Printable.line(name)) : message;
    }
    return Printable.lines(message);
  }

  /** Returns the message, and a line for each offending field. */
  static String details(CheckedResource resource, Finding finding) {
    StringBuilder text = new StringBuilder(message(resource, finding));
    for (Violation violation : shownFields(finding)) {
      Position position = resource.manifest().positionOf(violation.path());
      text.append('\n')
          .append(Printable.line(position + " " + violation.path() + ": " + violation.reason()));
    }
    int more = finding.result().violations().size() - MOST_FIELDS;
    return more > 0 ? text + "\nand " + more + " more" : text.toString();
  }
}
