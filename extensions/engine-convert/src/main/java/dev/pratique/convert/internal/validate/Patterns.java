package dev.pratique.convert.internal.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Translates patterns.
 *
 * <p><b>How it works.</b> Each part of a pattern passes, fails or is skipped, so each becomes a
 * {@link Result} of tests. Fields are read through chains of optionals, which makes a missing map
 * look like an empty one. To see whether that gives the right answer, the map's pattern is also
 * translated for a place that is absent, which folds to constants; only if it does not is a test of
 * presence added.
 *
 * <p>Outside of conditions, an error objects to a resource just as a failure does. There a field
 * that the API server requires is read without {@code ?}, and a null is left to fail by itself.
 */
public final class Patterns {
  /**
   * How a value fares.
   *
   * @param ok it passes or is skipped
   * @param skips it is skipped, if it is ok
   * @param skipsAll a global anchor is not met
   */
  record Result(Cel ok, Cel skips, Cel skipsAll) {
    static Result of(Cel passes) {
      return new Result(passes, Cel.FALSE, Cel.FALSE);
    }

    Cel passes() {
      return ok.and(skips.not());
    }
  }

  private record Member(Anchor anchor, Field pattern) {
    boolean is(Anchor.Kind kind) {
      return anchor.kind() == kind;
    }

    /** Anchors are visited first; then, backwards, the keys with anchors below; then the rest. */
    int turn() {
      return switch (anchor.kind()) {
        case NONE, ADD_IF_ABSENT -> holdsAnchors(pattern.json()) ? 1 : 2;
        case GLOBAL -> 1;
        default -> 0;
      };
    }
  }

  private final Scope scope;
  private final boolean mayEndInError;

  /** Takes whether an error may stand for a failure. */
  public Patterns(Scope scope, boolean mayEndInError) {
    this.scope = scope;
    this.mayEndInError = mayEndInError;
  }

  /** Returns whether a field is there and passes a pattern. */
  public Cel isMetBy(Field pattern, Place place) {
    return new Patterns(scope, false).present(pattern, place, Cel.FALSE).passes();
  }

  /** Translates a pattern for a value that may be missing. */
  Result match(Field pattern, Place place) {
    return pattern.json().isContainerNode()
        ? present(pattern, place, Cel.FALSE)
        : Result.of(scalar(pattern, place, null));
  }

  private Result present(Field pattern, Place place, Cel ifMissing) {
    if (place.isAbsent()) {
      return Result.of(ifMissing);
    }
    boolean isCertain =
        mayEndInError && ifMissing.equals(Cel.FALSE) && !place.isNullable() && isOneStep(place);
    Place read = isCertain ? place.asPresent() : place;
    if (pattern.json().isObject()) {
      return map(pattern, read, ifMissing);
    }
    return pattern.json().isArray()
        ? list(pattern, read, ifMissing)
        : Result.of(scalar(pattern, read, ifMissing));
  }

  private static boolean isOneStep(Place place) {
    Cel optional = place.optional();
    return optional != null && optional.parts().equals(place.plain().parts());
  }

  private Cel scalar(Field pattern, Place place, @Nullable Cel ifMissing) {
    return UnconvertibleException.within(
        pattern,
        () ->
            new ScalarPattern(pattern.json(), scope.at(place))
                .test(place, ifMissing, mayEndInError));
  }

  private Result map(Field pattern, Place place, Cel ifMissing) {
    if (!place.type().is(Type.Sort.MAP, Type.Sort.UNKNOWN)) {
      return Result.of(ifMissing.and(place.isThere().not()));
    }
    Result inner = members(pattern, place);
    Result ofNothing = members(pattern, place.asAbsent());
    Cel isMap = place.isSet();
    Cel ok;
    if (ifMissing.equals(Cel.FALSE)) {
      ok = ofNothing.ok.equals(Cel.FALSE) ? inner.ok : isMap.and(inner.ok);
    } else if (ofNothing.ok.equals(Cel.TRUE)) {
      ok =
          (place.isNullable() ? place.orValue(Cel.EMPTY_MAP).ne(Cel.NULL) : Cel.TRUE).and(inner.ok);
    } else {
      ok =
          place.isThere().not().or(ofNothing.ok.equals(Cel.FALSE) ? inner.ok : isMap.and(inner.ok));
    }
    return new Result(
        ok,
        ofNothing.skips.equals(Cel.FALSE) ? inner.skips : isMap.and(inner.skips),
        ofNothing.skipsAll.equals(Cel.FALSE) ? inner.skipsAll : isMap.and(inner.skipsAll));
  }

  /** Returns whether a test only asks that a map is not written as null. */
  static boolean isNullGuard(Cel test) {
    return test.form() == Cel.Form.BINARY
        && test.text().equals("!=")
        && test.parts().get(1).equals(Cel.NULL)
        && test.parts().get(0).text().equals("orValue")
        && test.parts().get(0).parts().get(1).contains(Cel.EMPTY_MAP::equals);
  }

  private Result members(Field pattern, Place map) {
    List<Member> members = new ArrayList<>();
    pattern.entries().forEach(entry -> members.add(new Member(Anchor.parse(entry.key()), entry)));
    Map<Member, Result> results = new LinkedHashMap<>();
    members.forEach(member -> results.put(member, member(member, map)));
    if (results.values().stream().allMatch(result -> result.skips.equals(Cel.FALSE))) {
      return Result.of(
          Quantifiers.joined(
              results.values().stream().map(Result::ok).toList(), scope.draft().variables()));
    }
    members.sort(
        Comparator.comparingInt(Member::turn)
            .thenComparing(
                (left, right) ->
                    left.pattern.key().compareTo(right.pattern.key())
                        * (left.turn() == 1 ? -1 : 1)));
    Result rest = Result.of(Cel.TRUE);
    for (int i = members.size() - 1; i >= 0 && members.get(i).turn() > 0; i--) {
      // The first of these that does not pass decides.
      Result own = requireNonNull(results.get(members.get(i)));
      rest =
          new Result(
              own.ok.and(own.skips.or(rest.ok)),
              own.skips.or(rest.skips),
              own.skipsAll.or(own.passes().and(rest.skipsAll)));
    }
    return afterAnchors(
        members.stream().filter(member -> member.turn() == 0).toList(), results, rest);
  }

  /** A condition that is not met skips the map. A skip from further down yields to any pass. */
  private static Result afterAnchors(
      List<Member> anchors, Map<Member, Result> results, Result rest) {
    Cel ok = Cel.TRUE;
    Cel ruledOut = Cel.FALSE;
    Cel unmet = Cel.FALSE;
    for (Member anchor : anchors) {
      Result own = requireNonNull(results.get(anchor));
      ok = ok.and(ruledOut.or(own.ok));
      ruledOut = ruledOut.or(anchor.is(Anchor.Kind.CONDITIONAL) ? own.skips : own.skipsAll);
      unmet = unmet.or(anchor.is(Anchor.Kind.CONDITIONAL) ? own.skips : Cel.FALSE);
    }
    Cel noneApplies =
        anchors.isEmpty()
            ? Cel.FALSE
            : Logic.and(
                anchors.stream().map(anchor -> requireNonNull(results.get(anchor)).skips).toList());
    Cel skipped =
        anchors.stream().anyMatch(anchor -> anchor.is(Anchor.Kind.CONDITIONAL))
            ? ruledOut
            : ruledOut.or(noneApplies);
    Cel whole =
        skipped.equals(unmet)
            ? unmet.or(without(unmet, ok).and(rest.ok))
            : ok.and(skipped.or(rest.ok));
    return new Result(whole, skipped.or(rest.skips), ok.and(skipped.not()).and(rest.skipsAll));
  }

  /** Returns a test with an alternative taken out of each of its conjuncts. */
  private static Cel without(Cel alternative, Cel test) {
    List<Cel> known =
        alternative.form() == Cel.Form.OR ? alternative.parts() : List.of(alternative);
    return Logic.and(
        Logic.conjuncts(test).stream()
            .map(
                part ->
                    part.form() == Cel.Form.OR
                        ? Logic.or(
                            part.parts().stream().filter(each -> !known.contains(each)).toList())
                        : part)
            .toList());
  }

  private static boolean holdsAnchors(JsonNode pattern) {
    return pattern.properties().stream()
            .map(entry -> Anchor.parse(entry.getKey()).kind())
            .anyMatch(kind -> kind != Anchor.Kind.NONE && kind != Anchor.Kind.ADD_IF_ABSENT)
        || Iterables.any(pattern, Patterns::holdsAnchors);
  }

  private Result member(Member member, Place map) {
    String written =
        member.is(Anchor.Kind.ADD_IF_ABSENT) ? member.pattern.key() : member.anchor.name();
    Cel key =
        UnconvertibleException.within(
            member.pattern, () -> Templates.textOf(Templates.text(written, scope)));
    if (!key.isText()) {
      return field(member, map.at(key, false));
    }
    boolean isLabel =
        member.pattern.parent().key().matches(".?\\(?(labels|annotations)\\)?")
            && member.pattern.parent().parent().key().matches(".?\\(?metadata\\)?");
    return isLabel && Wildcard.isPattern(key.textValue())
        ? eachField(member, key.textValue(), map)
        : field(member, map.field(key.textValue()));
  }

  private Result field(Member member, Place place) {
    Field pattern = member.pattern;
    return switch (member.anchor.kind()) {
      case NONE, ADD_IF_ABSENT ->
          pattern.text().equals("*") ? Result.of(place.isSet()) : match(pattern, place);
      case EQUALITY -> present(pattern, place, Cel.TRUE);
      case NEGATION -> Result.of(place.isThere().not());
      case EXISTENCE -> Result.of(existence(pattern, place));
      case CONDITIONAL -> new Result(Cel.TRUE, isMetBy(pattern, place).not(), Cel.FALSE);
      case GLOBAL -> {
        Cel unmet = new Patterns(scope, false).present(pattern, place, Cel.TRUE).passes().not();
        yield new Result(Cel.TRUE, unmet, unmet);
      }
    };
  }

  /** Every label that a wildcard finds has to match, but one is enough to meet a condition. */
  private Result eachField(Member member, String wildcard, Place map) {
    Place example = map.field(Wildcards.example(wildcard));
    Result ofNone = field(member, example.asAbsent());
    if (member.is(Anchor.Kind.GLOBAL)) {
      throw UnconvertibleException.at(
          member.pattern,
          "a global anchor with a wildcard is not converted",
          "turn it into a precondition");
    }
    if (map.isAbsent()) {
      return ofNone;
    }
    Locals locals = scope.locals();
    Function<Cel, Result> ofKey =
        key ->
            field(
                member,
                Place.of(map.plain().index(key, false), example.type(), example.origin(), "")
                    .asNullable());
    Function<UnaryOperator<Cel>, Cel> some =
        test -> {
          UnaryOperator<Cel> found = key -> Wildcards.matches(key, wildcard).and(test.apply(key));
          return mayEndInError && !member.is(Anchor.Kind.CONDITIONAL)
              ? locals.exists(map.orValue(Cel.EMPTY_MAP), "key", found)
              : map.isSet().and(locals.exists(map.plain(), "key", found));
        };
    if (member.is(Anchor.Kind.CONDITIONAL)) {
      return new Result(Cel.TRUE, some.apply(key -> ofKey.apply(key).skips.not()).not(), Cel.FALSE);
    }
    return Result.of(
        ofNone
            .ok
            .or(some.apply(key -> Cel.TRUE))
            .and(some.apply(key -> ofKey.apply(key).ok.not()).not()));
  }

  private Cel existence(Field pattern, Place list) {
    if (list.isAbsent()
        || pattern.elements().stream().anyMatch(each -> !each.json().isObject())
        || !pattern.json().isArray()) {
      return list.isThere().not();
    }
    Items items = Items.of(list, scope.locals());
    Cel found =
        Logic.and(
            pattern.elements().stream()
                .map(wanted -> items.exists(each -> isMetBy(wanted, each.place())))
                .toList());
    return list.isThere().not().or(notNull(list).and(found));
  }

  private Cel notNull(Place place) {
    return mayEndInError || !place.isNullable() ? Cel.TRUE : place.plain().ne(Cel.NULL);
  }

  /** Every element has to match the first of the pattern. A list is skipped if all of them are. */
  private Result list(Field pattern, Place list, Cel ifMissing) {
    if (pattern.elements().isEmpty() || !list.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN)) {
      return Result.of(ifMissing.and(list.isThere().not()));
    }
    Field first = pattern.elements().get(0);
    if (first.json().isArray()) {
      throw UnconvertibleException.at(
          first,
          "a list of lists in a pattern is not converted",
          "compare the elements by their index by hand");
    }
    Items items = Items.of(list, scope.locals());
    Function<Value, Cel> isOk = each -> match(first, each.place()).ok;
    Cel ok;
    if (ifMissing.equals(Cel.FALSE)) {
      ok = list.isSet().and(items.all(isOk));
    } else if (mayEndInError) {
      ok =
          Items.of(
                  Place.of(list.orValue(Cel.EMPTY_LIST), list.type(), list.origin(), list.name()),
                  scope.locals())
              .all(isOk);
      ok =
          ok.equals(Cel.TRUE) && list.isNullable() ? list.orValue(Cel.EMPTY_LIST).ne(Cel.NULL) : ok;
    } else {
      ok = list.isThere().not().or(notNull(list).and(items.all(isOk)));
    }
    if (!first.json().toString().matches(".*\"<?\\(.*")) {
      return Result.of(ok);
    }
    Cel allSkip = items.all(each -> match(first, each.place()).skips);
    return new Result(
        ok, list.isSet().and(list.plain().ne(Cel.EMPTY_LIST)).and(allSkip), Cel.FALSE);
  }
}
