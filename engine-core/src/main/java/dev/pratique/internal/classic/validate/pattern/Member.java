package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.classic.model.Anchor.Kind;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Demand;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key of a map in a pattern, with its anchor and its value. Immutable. */
final class Member implements Comparable<Member>, Demand.Test {
  /** The groups in which the keys of a map are visited. */
  enum Turn {
    ANCHOR,
    HOLDS_ANCHORS,
    PLAIN
  }

  private static final String CONDITIONAL_SKIP = "conditional anchor mismatch: ";
  private static final String GLOBAL_SKIP = "global anchor mismatch: ";

  final String key;
  final Turn turn;
  private final Kind kind;
  private final String name;
  private final @Nullable Wildcard names;
  private final PatternNode pattern;
  private final boolean wantsAnyValue;
  private final boolean mayBeAbsent;
  private final boolean onlyDescends;

  private Member(
      String key, Kind kind, String name, @Nullable Wildcard names, PatternNode pattern) {
    this.key = key;
    this.kind = kind;
    this.name = name;
    this.names = names;
    this.pattern = pattern;
    this.wantsAnyValue = "*".equals(pattern.source.textValue());
    this.mayBeAbsent = kind == Kind.EQUALITY || kind == Kind.NEGATION;
    this.onlyDescends = kind == Kind.EQUALITY || (kind == Kind.NONE && !wantsAnyValue);
    this.turn =
        switch (kind) {
          case CONDITIONAL, EQUALITY, EXISTENCE, NEGATION -> Turn.ANCHOR;
          case GLOBAL -> Turn.HOLDS_ANCHORS;
          case NONE, ADD_IF_ABSENT -> pattern.hasAnchors() ? Turn.HOLDS_ANCHORS : Turn.PLAIN;
        };
  }

  static Member compile(String key, JsonNode value, PatternNode.Place place) {
    Anchor anchor = Anchor.parse(key);
    // `+()` is an anchor only in mutations, so here `+(a)` is the name of a field.
    // Jackson interns the keys that it reads, so a look-up then compares no characters.
    String name = (anchor.kind() == Kind.ADD_IF_ABSENT ? key : anchor.name()).intern();
    Wildcard names =
        place == PatternNode.Place.LABELS && Wildcard.isPattern(name) ? Wildcard.of(name) : null;
    return new Member(key, anchor.kind(), name, names, PatternNode.of(value, place.below(name)));
  }

  Member filledWith(JsonNode substituted, PatternNode.Place place) {
    return Json.same(pattern.source, substituted)
        ? this
        : new Member(key, kind, name, names, pattern.filledWith(substituted, place.below(name)));
  }

  boolean isConditional() {
    return kind == Kind.CONDITIONAL;
  }

  /** Notes whether the field is there, and returns this member under the key that it finds. */
  Member resolve(ObjectNode object, Report report) {
    String found = names == null ? name : firstMatch(names, object, report.budget);
    if (kind == Kind.CONDITIONAL || kind == Kind.EXISTENCE) {
      report.noteAnchoredKey(key, object.has(found));
    }
    return names == null ? this : new Member(key.replace(name, found), kind, name, names, pattern);
  }

  private String firstMatch(Wildcard wildcard, ObjectNode object, Budget budget) {
    budget.spend(object.size());
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (wildcard.matches(field.getKey(), budget)) {
        return field.getKey();
      }
    }
    return name;
  }

  Result match(ObjectNode object, Budget budget, @Nullable Report report) {
    if (names != null) {
      return matchEach(names, object, budget, report);
    }
    JsonNode value = object.get(name);
    if (report != null) {
      return matchField(name, value, budget, report);
    }
    // The most common cases by far, kept small enough to be inlined.
    if (value == null) {
      return mayBeAbsent ? Result.PASS : matchValue(null, budget, null);
    }
    return onlyDescends ? pattern.match(value, budget, null) : matchValue(value, budget, null);
  }

  /** Returns what the map that holds this member has to be like; see {@link Pattern#demand}. */
  @Nullable Demand demand() {
    if (kind == Kind.CONDITIONAL || kind == Kind.GLOBAL) {
      return null;
    }
    if (names != null || !(onlyDescends || kind == Kind.NEGATION)) {
      return this;
    }
    Demand ofValue = kind == Kind.NEGATION ? Demand.never() : pattern.demand();
    return ofValue == null ? null : new Demand.Field(name, mayBeAbsent, ofValue);
  }

  @Override
  public boolean accepts(JsonNode owner, Budget budget) {
    return owner instanceof ObjectNode object && match(object, budget, null) == Result.PASS;
  }

  /** Every field that a wildcard finds must match, but one is enough to meet a condition. */
  private Result matchEach(
      Wildcard wildcard, ObjectNode object, Budget budget, @Nullable Report report) {
    budget.spend(object.size());
    int mark = Report.mark(report);
    Result overall = null;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!wildcard.matches(field.getKey(), budget)) {
        continue;
      }
      Result result = matchField(field.getKey(), field.getValue(), budget, report);
      if (result == Result.PASS && (kind == Kind.CONDITIONAL || kind == Kind.GLOBAL)) {
        Report.dropSince(report, mark);
        return result;
      }
      if (result == Result.FAIL && !Report.goesOn(report)) {
        return Report.keepFailures(report, mark);
      }
      if (overall == null || overall == Result.PASS || result == Result.FAIL) {
        overall = result;
      }
    }
    if (overall == null) {
      return matchField(name, null, budget, report);
    }
    return overall == Result.FAIL ? Report.keepFailures(report, mark) : overall;
  }

  private Result matchField(
      String field, @Nullable JsonNode value, Budget budget, @Nullable Report report) {
    if (report == null) {
      return matchValue(value, budget, null);
    }
    if (wantsAnyValue && kind == Kind.NONE && Json.isAbsent(value)) {
      String parent = report.path();
      report.enter(field);
      report.fail(
          parent,
          parent + "/" + field + " not found",
          report.mismatch("any value", pattern.source, orMissing(value)));
      report.leave();
      return Result.FAIL;
    }
    report.enter(field);
    Result result = matchValue(value, budget, report);
    report.leave();
    return result;
  }

  private Result matchValue(@Nullable JsonNode value, Budget budget, @Nullable Report report) {
    if (kind == Kind.NONE && wantsAnyValue) {
      return Json.isAbsent(value) ? Result.FAIL : Result.PASS;
    }
    if (kind == Kind.NONE || kind == Kind.ADD_IF_ABSENT) {
      return pattern.match(orMissing(value), budget, report);
    }
    if (value == null) {
      if (kind == Kind.CONDITIONAL && report != null) {
        report.skip(CONDITIONAL_SKIP + "conditional anchor key doesn't exist in the resource");
      }
      return kind == Kind.CONDITIONAL ? Result.SKIP : Result.PASS;
    }
    return switch (kind) {
      case CONDITIONAL, GLOBAL -> matchCondition(value, budget, report);
      case EXISTENCE -> Existence.match(pattern, value, budget, report);
      case NEGATION -> {
        if (report != null) {
          report.forbid(report.mismatch("no such field", pattern.source, value));
        }
        yield Result.FAIL;
      }
      default -> pattern.match(value, budget, report);
    };
  }

  private Result matchCondition(JsonNode value, Budget budget, @Nullable Report report) {
    int mark = Report.mark(report);
    Result result = pattern.attempt(value, budget, report);
    if (result == Result.PASS) {
      return result;
    }
    if (report != null) {
      report.skipSince(mark, kind == Kind.GLOBAL ? GLOBAL_SKIP : CONDITIONAL_SKIP);
    }
    return kind == Kind.GLOBAL ? Result.GLOBAL_SKIP : Result.SKIP;
  }

  private static JsonNode orMissing(@Nullable JsonNode value) {
    return value == null ? MissingNode.getInstance() : value;
  }

  @Override
  public int compareTo(Member other) {
    if (turn != other.turn) {
      return turn.compareTo(other.turn);
    }
    return turn == Turn.HOLDS_ANCHORS
        ? GoText.compare(other.key, key)
        : GoText.compare(key, other.key);
  }
}
