package dev.pratique.internal.classic.validate.pattern;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Follows a walk and collects why it does not pass. A node that passes leaves no entry behind, one
 * that skips leaves only the reasons for that, and one that fails leaves only failures.
 */
final class Report {
  private static final int USUAL_MESSAGE = 200;

  /** The path is empty where Kyverno takes the failure for an error. */
  private record Entry(String path, String message, @Nullable Mismatch mismatch) {}

  private final int mostFailures;
  final Budget budget;
  private final List<String> path = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Boolean> anchoredKeysFound = new HashMap<>();
  private int trials;
  private int failures;

  Report(int mostFailures, Budget budget) {
    this.budget = budget;
    this.mostFailures = mostFailures;
  }

  /** Returns whether the walk goes on after a failure. */
  static boolean goesOn(@Nullable Report report) {
    return report != null && report.trials == 0 && report.failures < report.mostFailures;
  }

  /** Returns a point in the entries to come back to. */
  static int mark(@Nullable Report report) {
    return report == null ? 0 : report.entries.size();
  }

  static void dropSince(@Nullable Report report, int mark) {
    if (report != null) {
      report.entries.subList(mark, report.entries.size()).clear();
    }
  }

  /** Drops the reasons for skips since a mark, and keeps the failures. */
  static Result keepFailures(@Nullable Report report, int mark) {
    if (report != null) {
      report.entries.subList(mark, report.entries.size()).removeIf(e -> e.mismatch == null);
    }
    return Result.FAIL;
  }

  void enter(String key) {
    path.add(key);
  }

  void leave() {
    path.remove(path.size() - 1);
  }

  /** Starts a part of the walk whose failures are not the pattern's. */
  void beginTrial() {
    trials++;
  }

  void endTrial() {
    trials--;
  }

  /** Returns the path as Kyverno prints it: nothing is escaped, and a slash ends it. */
  String path() {
    return path.isEmpty() ? "/" : "/" + String.join("/", path) + "/";
  }

  Mismatch mismatch(String expectation, JsonNode wanted, JsonNode found) {
    String pointer = "";
    for (String key : path) {
      pointer = Json.pointer(pointer, key);
    }
    return new Mismatch(pointer, expectation, wanted, found, List.of(found));
  }

  /** Notes whether a map has the field of a conditional or existence anchor. */
  void noteAnchoredKey(String key, boolean found) {
    anchoredKeysFound.merge(key, found, Boolean::logicalOr);
  }

  /** Adds a failure. It counts as an error if some anchor's field has not been found anywhere. */
  void fail(String at, String message, Mismatch mismatch) {
    chargeIfLong(message);
    add(new Entry(anchoredKeysFound.containsValue(false) ? "" : at, message, mismatch));
  }

  /** Adds the failure of a negation anchor, which never counts as an error. */
  void forbid(Mismatch mismatch) {
    String message = "negation anchor matched in resource: " + path() + " is not allowed";
    add(new Entry(path(), message, mismatch));
  }

  void skip(String message) {
    chargeIfLong(message);
    add(new Entry("", message, null));
  }

  private void add(Entry entry) {
    budget.checkScratch(entries.size(), 2 * USUAL_MESSAGE);
    entries.add(entry);
    if (entry.mismatch != null && trials == 0) {
      failures++;
    }
  }

  /** A message quotes a value in full, and so may each of a thousand alternatives. */
  private void chargeIfLong(String message) {
    budget.grow(Math.max(0, message.length() - USUAL_MESSAGE));
  }

  /** Turns all that was found since a mark into the reason for one skip. */
  void skipSince(int mark, String prefix) {
    String reason = messagesSince(mark);
    dropSince(this, mark);
    skip(prefix + reason);
  }

  private String messagesSince(int mark) {
    StringJoiner messages = new StringJoiner("; ");
    entries.subList(mark, entries.size()).forEach(entry -> messages.add(entry.message));
    return messages.toString();
  }

  PatternVerdict verdict(Result result) {
    if (result != Result.FAIL) {
      return new PatternVerdict(
          result == Result.PASS ? Status.PASS : Status.SKIP, "", messagesSince(0), List.of());
    }
    List<Mismatch> mismatches = new ArrayList<>(entries.size());
    entries.forEach(entry -> mismatches.add(requireNonNull(entry.mismatch)));
    Entry first = entries.get(0);
    return new PatternVerdict(
        first.path.isEmpty() ? Status.ERROR : Status.FAIL, first.path, first.message, mismatches);
  }
}
