package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of a strategic merge patch, with the directive that one of its elements gave. */
record ListOverlay(
    List<Overlay> elements, @Nullable Word directive, boolean isAnchored, boolean isGlobal)
    implements Overlay {
  private static final Edit.Fields NO_FIELDS = new Edit.Fields(List.of(), Directive.MERGE);

  @Override
  public Edit resolve(@Nullable JsonNode current, Filling filling) {
    if (isAnchored && current != null && !current.isNull() && !current.isArray()) {
      throw new EvaluationException(
          "failed to preProcess rule: " + Merger.wrongKind(Json.array(), current));
    }
    List<Edit> stated = new ArrayList<>();
    List<Edit.Fitted> fitted = new ArrayList<>();
    for (int i = 0; i < elements.size(); i++) {
      Overlay element = elements.get(i);
      if (element.isGlobal()) {
        if (!isMetSomewhere(element, current, filling)) {
          return Edit.None.GLOBALLY_UNMET;
        }
      } else if (!element.isAnchored()) {
        Edit edit = element.resolve(null, filling);
        if (edit != Edit.None.EMPTY) {
          stated.add(edit);
        }
      } else if (current != null) {
        fit(element, current, filling, fitted);
      }
    }
    if (directive != null) {
      return new Edit.Elements(stated, fitted, Directive.parse(directive.in(filling)));
    }
    return stated.isEmpty() && fitted.isEmpty() && !elements.isEmpty()
        ? Edit.None.EMPTY
        : new Edit.Elements(stated, fitted, Directive.MERGE);
  }

  /** An element with a global anchor only tests. As in Kyverno, an empty list passes. */
  private static boolean isMetSomewhere(Overlay element, @Nullable JsonNode list, Filling filling) {
    if (list == null) {
      return element.resolve(null, filling) != Edit.None.GLOBALLY_UNMET;
    }
    boolean refuted = false;
    for (int i = 0; i < list.size(); i++) {
      Edit edit = element.resolve(list.get(i), filling);
      if (edit == Edit.None.GLOBALLY_UNMET) {
        refuted = true;
      } else if (edit != Edit.None.UNMET) {
        return true;
      }
    }
    return !refuted;
  }

  /** As in Kyverno, anchors reach only elements that have a name, and never change it. */
  private static void fit(
      Overlay element, JsonNode list, Filling filling, List<Edit.Fitted> fitted) {
    int start = fitted.size();
    boolean editsAny = false;
    KeyedList open = filling.openList(list);
    int[] ids = open == null ? null : candidates(element, open, filling);
    for (int i = 0; i < (ids == null ? list.size() : ids.length); i++) {
      int id = ids == null ? i : ids[i];
      JsonNode candidate = open == null ? list.get(id) : open.element(id);
      Edit edit = element.resolve(candidate, filling);
      JsonNode name = candidate.path("name");
      if (edit == Edit.None.UNMET || !name.isValueNode() || name.isNull()) {
        continue;
      }
      filling.budget().checkScratch(fitted.size(), KeyedList.BYTES_PER_ELEMENT);
      editsAny |= edit instanceof Edit.Fields;
      // One that needs no edit still moves with the others, so that they do not overtake it.
      Edit.Fields fields = edit instanceof Edit.Fields own ? own : NO_FIELDS;
      fitted.add(new Edit.Fitted(id, fields.with("name", name)));
    }
    if (!editsAny) {
      fitted.subList(start, fitted.size()).clear();
    }
  }

  /** An anchor with a plain value, as in {@code (name): "{{ element.name }}"}, is looked up. */
  private static int[] candidates(Overlay element, KeyedList list, Filling filling) {
    if (element instanceof MapOverlay map) {
      for (MapOverlay.Condition condition : map.conditions()) {
        String text =
            condition.pattern() == null ? null : condition.pattern().apply(filling).onlyText();
        if (text != null) {
          return list.idsMatching(condition.key().in(filling), text);
        }
      }
    }
    return list.ids();
  }
}
