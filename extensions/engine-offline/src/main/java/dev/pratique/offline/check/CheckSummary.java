package dev.pratique.offline.check;

import static java.util.Objects.requireNonNull;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Status;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The totals of a {@link ResourceCheck}. It no longer changes once the check has returned it. */
@Incubating
public final class CheckSummary {
  private final Map<Status, long[]> counts = new EnumMap<>(Status.class);
  private final List<Diagnostic> errors = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private long resources;
  private long inBaseline;

  CheckSummary() {
    for (Status status : Status.values()) {
      counts.put(status, new long[1]);
    }
  }

  void add(CheckedResource resource) {
    resources++;
    for (Finding finding : resource.findings()) {
      requireNonNull(counts.get(finding.status()))[0]++;
      inBaseline += finding.isInBaseline() ? 1 : 0;
    }
  }

  void add(Diagnostic problem) {
    if (problem.isError()) {
      errors.add(problem);
    }
  }

  void note(String text) {
    notes.add(text);
  }

  /** Returns whether every input could be used, and no result is a failure or an error. */
  public boolean isSuccess() {
    return errors.isEmpty() && count(Status.FAIL) == 0 && count(Status.ERROR) == 0;
  }

  /** Returns how many resources and payloads were checked. */
  public long resources() {
    return resources;
  }

  /** Returns how many findings have this status. */
  public long count(Status status) {
    return requireNonNull(counts.get(status))[0];
  }

  /** Returns how many findings were skipped because the baseline lists them. */
  public long inBaseline() {
    return inBaseline;
  }

  /** Returns the policies and resources that could not be used. */
  public List<Diagnostic> errors() {
    return List.copyOf(errors);
  }

  /** Returns what else the user should know about the run, a sentence each. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Returns the line that Kyverno ends with. */
  @Override
  public String toString() {
    return Stream.of(Status.values())
        .map(status -> Descriptions.word(status) + ": " + count(status))
        .collect(Collectors.joining(", "));
  }
}
