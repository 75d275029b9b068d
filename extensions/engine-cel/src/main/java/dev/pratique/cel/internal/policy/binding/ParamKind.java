package dev.pratique.cel.internal.policy.binding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The kind of a policy's parameters.
 *
 * @param readsItems whether the policy reads {@code params.items}, and so was written for Kyverno's
 *     command line, which hands over all that a selector finds as one list
 */
public record ParamKind(String apiVersion, String kind, boolean readsItems) {
  /** What a policy without parameters runs with, once. */
  public static final List<JsonNode> NO_PARAMS = List.of(NullNode.getInstance());

  /** Returns the {@code paramKind} of a spec, or null if it has none. */
  public static @Nullable ParamKind of(Field spec) {
    Field kind = spec.get("paramKind");
    if (!kind.isPresent()) {
      return null;
    }
    if (!kind.get("apiVersion").hasContent() || !kind.get("kind").hasContent()) {
      kind.error(
          Code.MISSING_FIELD, "`paramKind` does not name a kind", "give `apiVersion` and `kind`");
    }
    return new ParamKind(
        kind.get("apiVersion").text(), kind.get("kind").text(), readsItems(spec.json()));
  }

  private static boolean readsItems(JsonNode node) {
    for (JsonNode child : node) {
      if (readsItems(child)) {
        return true;
      }
    }
    return node.isTextual() && node.textValue().contains("params.items");
  }
}
