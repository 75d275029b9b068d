package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks a cleanup policy. Whatever could make it delete more than was meant is an error. */
final class CleanupChecks {
  private CleanupChecks() {}

  static void check(Field spec, Reach reach) {
    MatchChecks.checkBlocks(spec, reach);
    for (Field block : List.of(spec.get("match"), spec.get("exclude"))) {
      VariableChecks.forbid(block, "`" + block.key() + "`", "use `conditions`");
      for (Field clause : MatchChecks.userClauses(block)) {
        clause.error(
            Code.NEEDS_ADMISSION,
            "`" + clause.key() + "` needs a user, and a cleanup has none",
            "remove it");
      }
    }
    for (Field entry : spec.get("context").elements()) {
      for (Field source : List.of(entry.get("configMap"), entry.get("imageRegistry"))) {
        if (source.isPresent()) {
          source.warning(
              Code.NOT_PORTABLE,
              "Kyverno does not allow `" + source.key() + "` in a cleanup policy",
              "use `apiCall` if it has to run there too");
        }
      }
    }
  }
}
