package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.provenance.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One thing that makes a condition hold.
 *
 * @param part the condition, and within it the operand
 * @param location the field of the resource that it concerns, if there is one
 * @param isNoWorseThan says if an earlier value excuses this one; null if only the same one does
 * @param times how many violations it stands for
 * @param tested the list or map of which the condition only asks whether it has anything
 */
public record Culprit(
    String part,
    @Nullable Location location,
    JsonNode value,
    @Nullable Predicate<JsonNode> isNoWorseThan,
    int times,
    @Nullable Location tested) {
  /** Returns a condition as a whole. */
  static Culprit of(String condition) {
    return new Culprit(condition, null, BooleanNode.TRUE, null, 1, null);
  }

  public void addTo(Offences offences) {
    if (location != null && !location.isInElement()) {
      offences.noteConcernsObject();
    }
    addAsCircumstanceTo(offences);
  }

  /** Adds it without making the object, and not the request, what the rule objects to. */
  public void addAsCircumstanceTo(Offences offences) {
    Offences there = location == null ? offences.at(part) : location.in(offences.at(part));
    if (isNoWorseThan == null) {
      there.addValue(value);
    } else {
      there.addBeyondBound(value, isNoWorseThan);
    }
  }

  /** Joins the culprits of tests of which each is enough, so that none guards another. */
  static List<Culprit> ofAny(List<List<Culprit>> tests) {
    return tests.stream().flatMap(List::stream).toList();
  }

  /**
   * Joins the culprits of tests that all have to hold. One that only asks whether a list or map has
   * anything is a guard, and no fault, if another finds fault with what is in there.
   */
  static List<Culprit> ofAll(List<List<Culprit>> tests) {
    Set<Location> faulty = new HashSet<>();
    for (Culprit each : ofAny(tests)) {
      if (each.tested == null && each.location != null) {
        each.location.addWithHoldersTo(faulty);
      }
    }
    return ofAny(tests.stream().filter(test -> !isGuard(test, faulty)).toList());
  }

  private static boolean isGuard(List<Culprit> test, Set<Location> faulty) {
    return test.stream().allMatch(each -> each.tested != null || each.times == 0)
        && test.stream().anyMatch(each -> each.tested != null && faulty.contains(each.tested));
  }
}
