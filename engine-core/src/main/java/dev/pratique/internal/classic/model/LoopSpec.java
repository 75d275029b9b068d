package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * One entry of a {@code foreach} without its body, which is the same in every type of rule.
 *
 * @param list a JMESPath expression
 * @param depth how many loops lie around this one; its element is also named {@code elementDEPTH}
 * @param elementScope whether a pattern is matched with the element; unless it is stated, that is
 *     so for an element that is a map
 */
public record LoopSpec(
    Field source,
    Field list,
    int depth,
    Flag elementScope,
    List<ContextEntry> context,
    ConditionBlock preconditions) {
  /** The field that holds the loops of a rule's body, or those nested in a loop. */
  static final String FIELD = "foreach";

  static LoopSpec read(Field entry, int depth) {
    Field list = entry.get("list");
    if (list.text().isBlank()) {
      entry.error(
          Code.MISSING_FIELD,
          "the `foreach` entry has no `list`",
          "name what to go through, such as `list: request.object.spec.containers`");
    }
    return new LoopSpec(
        entry,
        list,
        depth,
        Flag.read(entry.get("elementScope"), true),
        ContextEntry.readAll(entry),
        ConditionBlock.readPreconditions(entry));
  }
}
