package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a strategic merge is to do at one place, with anchors and variables settled. Immutable. */
sealed interface Edit {
  /** Returns the value that the edit states, as it would replace another. */
  JsonNode toJson();

  /** The reasons to do nothing. */
  enum None implements Edit {
    EMPTY,
    UNMET,
    GLOBALLY_UNMET;

    @Override
    public JsonNode toJson() {
      return NullNode.getInstance();
    }
  }

  /** Sets a scalar; null removes. */
  record Scalar(JsonNode value) implements Edit {
    @Override
    public JsonNode toJson() {
      return value;
    }
  }

  record Member(String name, Edit edit) {}

  /** Edits a map. */
  record Fields(List<Member> members, Directive directive) implements Edit {
    @Nullable JsonNode scalar(String name) {
      for (Member member : members) {
        if (member.name.equals(name) && member.edit instanceof Scalar scalar) {
          return scalar.value.isNull() ? null : scalar.value;
        }
      }
      return null;
    }

    Fields with(String name, JsonNode value) {
      List<Member> changed = new ArrayList<>(members.size() + 1);
      changed.add(new Member(name, new Scalar(value)));
      for (Member member : members) {
        if (!member.name.equals(name)) {
          changed.add(member);
        }
      }
      return new Fields(changed, directive);
    }

    @Override
    public JsonNode toJson() {
      ObjectNode map = Json.smallObject(members.size());
      for (Member member : members) {
        if (!(member.edit instanceof Fields fields && fields.directive == Directive.DELETE)) {
          map.set(member.name, member.edit.toJson());
        }
      }
      return map;
    }
  }

  /**
   * The edit of the list element that an anchored element of the patch was found to fit.
   *
   * @param id its position, or its id if the list is open
   */
  record Fitted(int id, Fields edit) {}

  /** Edits a list, by the elements that the patch states and by those that its anchors found. */
  record Elements(List<Edit> stated, List<Fitted> fitted, Directive directive) implements Edit {
    @Override
    public ArrayNode toJson() {
      ArrayNode list = Json.array();
      for (Edit element : stated) {
        list.add(element.toJson());
      }
      return list;
    }
  }

  /** Returns the edit that merges a value in, taking none of its keys for anchors or directives. */
  static Edit ofData(JsonNode value, Budget budget) {
    budget.spend(1);
    if (value.isObject()) {
      List<Member> members = new ArrayList<>(value.size());
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        Edit edit = ofData(field.getValue(), budget);
        if (edit != None.EMPTY) {
          members.add(new Member(field.getKey(), edit));
        }
      }
      return members.isEmpty() ? None.EMPTY : new Fields(members, Directive.MERGE);
    }
    if (value.isArray()) {
      List<Edit> elements = new ArrayList<>(value.size());
      for (JsonNode element : value) {
        Edit edit = ofData(element, budget);
        if (edit != None.EMPTY) {
          elements.add(edit);
        }
      }
      return elements.isEmpty() && !value.isEmpty()
          ? None.EMPTY
          : new Elements(elements, List.of(), Directive.MERGE);
    }
    return new Scalar(value);
  }
}
