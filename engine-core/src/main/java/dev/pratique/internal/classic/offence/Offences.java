package dev.pratique.internal.classic.offence;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Each thing that one object does wrong in the eyes of one rule, in a form that can be compared
 * with another version of the object. Not thread-safe.
 *
 * <p>An offence is a place and the value at fault there. A place is a path in which the element of
 * a list goes by its {@code name}, so that adding or moving other elements does not change it.
 * Elements without a name share a place, and are told apart by their values and their number.
 *
 * <p>An offence is <em>old</em> if the earlier object has one that is the same, or that is further
 * beyond the same bound, or if it is a missing field and what holds that field was missing too.
 * Each offence of the earlier object excuses only one that has a value.
 */
public final class Offences {
  /**
   * One offence.
   *
   * @param value a missing node if the offence is that there is none
   * @param isNoWorseThan says if an earlier value excuses this one; null if only the same one does
   */
  private record Offence(
      String place, JsonNode value, @Nullable Predicate<JsonNode> isNoWorseThan) {}

  private static final class Found {
    final List<Offence> offences = new ArrayList<>();
    boolean concernsObject;
  }

  private final Found found;
  private final String place;

  public Offences() {
    this(new Found(), "");
  }

  private Offences(Found found, String place) {
    this.found = found;
    this.place = place;
  }

  /** Returns a view that adds offences one step further down. */
  public Offences at(String step) {
    return new Offences(found, Json.pointer(place, step));
  }

  /** Returns the view for an element of a list. */
  public Offences atElement(JsonNode element) {
    JsonNode name = element.isContainerNode() ? element.path("name") : element;
    return at(name.isValueNode() ? "=" + name.asText() : "*");
  }

  /** Returns the view for what a JSON Pointer names in a value. */
  public Offences atPointer(String pointer, JsonNode root) {
    Offences view = this;
    JsonNode value = root;
    for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
      boolean inList = value.isArray();
      value = inList ? value.path(rest.getMatchingIndex()) : value.path(rest.getMatchingProperty());
      view = inList ? view.atElement(value) : view.at(rest.getMatchingProperty());
    }
    return view;
  }

  public void addMissing() {
    add(MissingNode.getInstance(), null);
  }

  public void addValue(JsonNode value) {
    add(value, null);
  }

  /** Adds a value that lies beyond a bound, and so is excused by one that lay further beyond it. */
  public void addBeyondBound(JsonNode value, Predicate<JsonNode> isNoWorseThan) {
    add(value, isNoWorseThan);
  }

  private void add(JsonNode value, @Nullable Predicate<JsonNode> isNoWorseThan) {
    found.offences.add(new Offence(place, value, isNoWorseThan));
  }

  /** Notes that the rule objects to something in the object, and not merely to the request. */
  public void noteConcernsObject() {
    found.concernsObject = true;
  }

  /** Does what {@link #noteConcernsObject} does, if a text of the policy reads the object. */
  public void noteWhetherReadsObject(String text) {
    found.concernsObject |= text.contains("request.object") || text.contains("images");
  }

  public boolean concernsObject() {
    return found.concernsObject;
  }

  /** Returns whether an offence lies in a field of this name, or below one. */
  public boolean concernsField(String name) {
    return found.offences.stream().anyMatch(each -> (each.place + "/").contains("/" + name + "/"));
  }

  /** Returns whether there are offences, and each of them is old. */
  public boolean areAllOld(Offences earlier, Budget budget) {
    Map<String, Multiset<JsonNode>> unused = new HashMap<>();
    for (Offence old : earlier.found.offences) {
      unused.computeIfAbsent(old.place, key -> HashMultiset.create()).add(old.value);
    }
    Multiset<String> missingBefore = earlier.missingPlaces();
    Multiset<String> missingNow = missingPlaces();
    for (String missing : missingNow.elementSet()) {
      if (missingNow.count(missing) > countAtOrAbove(missing, missingBefore)) {
        return false;
      }
    }
    // Equal values pair off first, so that a milder one does not take another's partner.
    List<Offence> changed = new ArrayList<>();
    for (Offence offence : found.offences) {
      Multiset<JsonNode> values = unused.get(offence.place);
      if (!offence.value.isMissingNode() && (values == null || !values.remove(offence.value))) {
        changed.add(offence);
      }
    }
    return !found.offences.isEmpty()
        && changed.stream()
            .allMatch(offence -> takeWorse(offence, unused.get(offence.place), budget));
  }

  private Multiset<String> missingPlaces() {
    Multiset<String> places = HashMultiset.create();
    found.offences.stream()
        .filter(each -> each.value.isMissingNode())
        .forEach(each -> places.add(each.place));
    return places;
  }

  private static int countAtOrAbove(String place, Multiset<String> places) {
    int count = 0;
    for (int end = place.length(); end >= 0; end = place.lastIndexOf('/', end - 1)) {
      count += places.count(place.substring(0, end));
    }
    return count;
  }

  private static boolean takeWorse(
      Offence offence, @Nullable Multiset<JsonNode> values, Budget budget) {
    if (offence.isNoWorseThan == null || values == null) {
      return false;
    }
    for (JsonNode value : values.elementSet()) {
      budget.spend(1);
      if (!value.isMissingNode() && offence.isNoWorseThan.test(value)) {
        return values.remove(value);
      }
    }
    return false;
  }
}
