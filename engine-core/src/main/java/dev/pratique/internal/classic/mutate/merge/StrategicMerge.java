package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A compiled {@code patchStrategicMerge}. Immutable.
 *
 * <p><b>How it works.</b> The patch is compiled into an {@link Overlay}: a tree in its own shape
 * whose anchors are parsed, whose conditions are patterns, and whose variables are numbered holes.
 * Applying it takes three steps.
 *
 * <ol>
 *   <li>The holes are filled, all of them, so a broken variable is an error whatever the anchors
 *       say. What fills a hole is data: an anchor or {@code $patch} in it means nothing.
 *   <li>The overlay is laid over the resource, which settles the anchors and leaves an {@link
 *       Edit}. A condition that is not met cancels the list element around it, or else the whole
 *       patch; a global one always the whole patch. A list element with anchors is tried on each
 *       element of the resource's list, and gives an edit for each that it fits. Empty maps fall
 *       away. A subtree with neither anchors nor variables was made an edit at compile time.
 *   <li>The {@link Merger} carries the edit out. Maps merge by field and null removes. A list is
 *       replaced, unless the {@link MergeSchema} gives it a merge key.
 * </ol>
 *
 * <p>Deciding before writing is what lets a condition late in the patch cancel a field early in it.
 * The merger copies a map or list only once something in it has changed, so the result shares all
 * else with the resource, and is the very same instance if nothing changed. In a loop, long lists
 * are the exception: see {@link OpenLists}.
 */
public final class StrategicMerge {
  private final Overlay overlay;
  private final List<Template> holes;

  private StrategicMerge(Overlay overlay, List<Template> holes) {
    this.overlay = overlay;
    this.holes = holes;
  }

  public static StrategicMerge compile(Field patch, Function<Field, Template> templates) {
    OverlayCompiler compiler = new OverlayCompiler(templates);
    Overlay overlay = compiler.compile(patch);
    return new StrategicMerge(overlay, compiler.holes());
  }

  /** Returns the parts of the patch that have variables. */
  public List<Template> holes() {
    return holes;
  }

  /**
   * Returns the patched resource; throws {@link EvaluationException} if the patch does not fit it.
   *
   * @param values the rendered {@link #holes}
   * @param loop the lists of the loop that this is a turn of; there init containers keep their
   *     order
   */
  public JsonNode apply(
      JsonNode resource, List<JsonNode> values, Environment environment, @Nullable OpenLists loop) {
    Budget budget = environment.budget();
    Edit edit = overlay.resolve(resource, new Filling(values, budget, environment.trace(), loop));
    if (edit instanceof Edit.None) {
      return resource;
    }
    JsonNode merged = new Merger(budget, loop).merge(resource, edit, MergeSchema.NONE, "");
    if (merged == null) {
      throw new EvaluationException("the patch deletes the whole resource");
    }
    return merged;
  }
}
