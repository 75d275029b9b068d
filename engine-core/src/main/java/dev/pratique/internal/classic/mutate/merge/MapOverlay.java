package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.validate.pattern.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A map of a strategic merge patch: its conditions, global ones first, and its other fields. */
record MapOverlay(
    List<Condition> conditions,
    List<Member> members,
    @Nullable Word directive,
    boolean isAnchored,
    boolean isGlobal)
    implements Overlay {

  /** A conditional or global anchor. Without a pattern it asks only that the field be there. */
  record Condition(Word key, @Nullable Function<Filling, Pattern> pattern, boolean isGlobal) {
    boolean isMet(@Nullable JsonNode map, Filling filling) {
      JsonNode value = map == null ? null : map.get(key.in(filling));
      boolean isMet =
          value != null
              && (pattern == null
                  || pattern.apply(filling).matches(MergeScalars.quoted(value), filling.budget()));
      if (filling.trace().isOn()) {
        filling
            .trace()
            .step(
                Explanation.Kind.CONDITION,
                isMet ? "the anchor %v is met by %v" : "the anchor %v is not met by %v",
                TextNode.valueOf((isGlobal ? "<(" : "(") + key.text() + ")"),
                value == null ? MissingNode.getInstance() : value);
      }
      return isMet;
    }
  }

  record Member(Word key, Overlay value, boolean onlyIfAbsent) {}

  @Override
  public Edit resolve(@Nullable JsonNode current, Filling filling) {
    filling.budget().spend(1L + members.size());
    for (int i = 0; i < conditions.size(); i++) {
      Condition condition = conditions.get(i);
      if (!condition.isMet(current, filling)) {
        return condition.isGlobal ? Edit.None.GLOBALLY_UNMET : Edit.None.UNMET;
      }
    }
    List<Edit.Member> edits = new ArrayList<>(members.size());
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      String name = member.key.in(filling);
      JsonNode value = current == null ? null : current.get(name);
      Edit edit =
          member.onlyIfAbsent && value != null
              ? Edit.None.EMPTY
              : member.value.resolve(value, filling);
      if (!(edit instanceof Edit.None)) {
        edits.add(new Edit.Member(name, edit));
      } else if (edit != Edit.None.EMPTY) {
        return edit;
      }
    }
    if (directive != null) {
      return new Edit.Fields(edits, Directive.parse(directive.in(filling)));
    }
    return edits.isEmpty() ? Edit.None.EMPTY : new Edit.Fields(edits, Directive.MERGE);
  }
}
