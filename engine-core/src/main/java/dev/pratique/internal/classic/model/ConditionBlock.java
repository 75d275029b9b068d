package dev.pratique.internal.classic.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Conditions under {@code any} and {@code all}, or in a bare list, which means {@code all}. A block
 * without conditions holds.
 *
 * @param any nothing if it was left out; an empty {@code any} never holds
 */
public record ConditionBlock(
    Field source, Optional<List<ConditionSpec>> any, List<ConditionSpec> all, boolean isBareList) {

  static ConditionBlock read(Field block) {
    if (block.json().isArray()) {
      return new ConditionBlock(
          block, Optional.empty(), Fields.each(block, ConditionSpec::read), true);
    }
    checkShape(block);
    return new ConditionBlock(
        block,
        Fields.ifPresent(block.get("any"), any -> Fields.each(any, ConditionSpec::read)),
        Fields.each(block.get("all"), ConditionSpec::read),
        false);
  }

  static ConditionBlock readPreconditions(Field owner) {
    Field block = owner.get("preconditions");
    return block.hasContent()
        ? read(block)
        : new ConditionBlock(block, Optional.empty(), List.of(), false);
  }

  /** The schema leaves most blocks open, and one that is misread would always hold. */
  private static void checkShape(Field block) {
    String help = "put a list of conditions under `any` or `all`";
    if (block.isPresent() && !block.json().isObject()) {
      block.error(Code.WRONG_TYPE, "`" + block.key() + "` must be a map or a list", help);
    }
    for (Field entry : block.entries()) {
      if (!entry.key().equals("any") && !entry.key().equals("all")) {
        entry.error(
            Code.UNKNOWN_FIELD,
            "`" + entry.key() + "` is not a field of `" + block.key() + "`",
            help);
      } else if (entry.isPresent() && !entry.json().isArray()) {
        entry.error(Code.WRONG_TYPE, "`" + entry.key() + "` must be a list", help);
      }
    }
  }

  /** Returns whether the block states nothing, and so always holds. */
  public boolean isEmpty() {
    return any.isEmpty() && all.isEmpty();
  }

  /** Returns the conditions of {@code any}, then those of {@code all}. */
  public List<ConditionSpec> conditions() {
    return any.isEmpty() ? all : Stream.concat(any.get().stream(), all.stream()).toList();
  }

  public boolean hasEmptyAny() {
    return any.isPresent() && any.get().isEmpty();
  }

  /** Returns the block's tree with {@code any} left out. */
  public JsonNode treeWithoutAny() {
    return Json.shallowCopy(source.json()).without("any");
  }

  /** Returns the block as exceptions and cleanup policies read it: an empty {@code any} holds. */
  ConditionBlock withoutEmptyAny() {
    return hasEmptyAny() ? new ConditionBlock(source, Optional.empty(), all, isBareList) : this;
  }
}
