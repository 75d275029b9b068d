package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.classic.mutate.merge.MapOverlay.Condition;
import dev.pratique.internal.classic.mutate.merge.MapOverlay.Member;
import dev.pratique.internal.classic.mutate.merge.Overlay.Word;
import dev.pratique.internal.classic.validate.pattern.Pattern;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Turns one strategic merge patch into an overlay and the templates that fill its holes. */
final class OverlayCompiler {
  private final Function<Field, Template> templates;
  private final List<Template> holes = new ArrayList<>();
  private final Filling nothing =
      new Filling(List.of(), Budget.of(Limits.defaults()), Trace.off(), null);

  OverlayCompiler(Function<Field, Template> templates) {
    this.templates = templates;
  }

  List<Template> holes() {
    return List.copyOf(holes);
  }

  Overlay compile(Field patch) {
    if (patch.json().isObject()) {
      return map(patch);
    }
    if (patch.json().isArray()) {
      return list(patch);
    }
    Template template = templates.apply(patch);
    JsonNode constant = template.constant();
    return constant == null
        ? new Overlay.Hole(hole(template))
        : new Overlay.Fixed(Edit.ofData(constant, nothing.budget()));
  }

  private Overlay map(Field patch) {
    List<Condition> conditions = new ArrayList<>();
    List<Member> members = new ArrayList<>();
    Word directive = null;
    for (Field field : patch.entries()) {
      Anchor anchor = Anchor.parse(field.key());
      switch (anchor.kind()) {
        case CONDITIONAL, GLOBAL -> {
          Word key = word(field, anchor.name());
          boolean adds = addsIfAbsent(field);
          conditions.add(
              new Condition(
                  key, adds ? null : pattern(field), anchor.kind() == Anchor.Kind.GLOBAL));
          if (adds) {
            members.add(new Member(key, compile(field), false));
          }
        }
        case ADD_IF_ABSENT ->
            members.add(new Member(word(field, anchor.name()), compile(field), true));
        default -> {
          if (field.key().equals(Directive.KEY)) {
            directive = word(field, field.json().asText());
          } else {
            members.add(new Member(word(field, field.key()), compile(field), false));
          }
        }
      }
    }
    boolean isAnchored =
        !conditions.isEmpty()
            || members.stream().anyMatch(each -> each.onlyIfAbsent() || each.value().isAnchored());
    boolean isGlobal =
        conditions.stream().anyMatch(Condition::isGlobal)
            || members.stream().anyMatch(each -> each.value().isGlobal());
    if (isGlobal) {
      // Whether a global or a local condition fails first decides how much is cancelled.
      conditions.sort(Comparator.comparing(condition -> !condition.isGlobal()));
      members.sort(Comparator.comparing(member -> member.key().text()));
    }
    Overlay map = new MapOverlay(conditions, members, directive, isAnchored, isGlobal);
    boolean isFixed =
        !isAnchored
            && directive == null
            && members.stream()
                .allMatch(each -> each.key().isFixed() && each.value() instanceof Overlay.Fixed);
    return isFixed ? new Overlay.Fixed(map.resolve(null, nothing)) : map;
  }

  private Overlay list(Field patch) {
    List<Overlay> elements = new ArrayList<>();
    Word directive = null;
    for (Field element : patch.elements()) {
      Field own = element.get(Directive.KEY);
      if (own.isPresent() && element.json().size() == 1) {
        directive = word(own, own.json().asText());
      } else {
        elements.add(compile(element));
      }
    }
    Overlay list =
        new ListOverlay(
            elements,
            directive,
            elements.stream().anyMatch(Overlay::isAnchored),
            elements.stream().anyMatch(Overlay::isGlobal));
    return directive == null && elements.stream().allMatch(Overlay.Fixed.class::isInstance)
        ? new Overlay.Fixed(list.resolve(null, nothing))
        : list;
  }

  /** A condition on a map that has {@code +()} keys means: if the map is there, add these. */
  private static boolean addsIfAbsent(Field condition) {
    return condition.entries().stream()
        .anyMatch(field -> Anchor.parse(field.key()).kind() == Anchor.Kind.ADD_IF_ABSENT);
  }

  private Function<Filling, Pattern> pattern(Field condition) {
    Template template = templates.apply(condition);
    JsonNode constant = template.constant();
    if (constant != null) {
      Pattern pattern = Pattern.of(MergeScalars.quoted(constant));
      return filling -> pattern;
    }
    int hole = hole(template);
    return filling -> filling.pattern(hole);
  }

  private Word word(Field place, String text) {
    Template template = templates.apply(place.rewritten(TextNode.valueOf(text)));
    JsonNode constant = template.constant();
    return constant == null
        ? new Word(text, hole(template))
        : new Word(MergeScalars.text(constant).intern(), Word.NO_HOLE);
  }

  private int hole(Template template) {
    holes.add(template);
    return holes.size() - 1;
  }
}
