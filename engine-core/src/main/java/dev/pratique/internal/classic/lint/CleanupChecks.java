package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks a cleanup policy. Whatever could make it delete more than was meant is an error. */
final class CleanupChecks {
  private CleanupChecks() {}

  static void check(CleanupSpec policy, PolicyBounds bounds) {
    MatchChecks.check(policy.match(), policy.exclude(), bounds);
    for (MatchBlock block : List.of(policy.match(), policy.exclude())) {
      VariableChecks.forbid(block.source(), "`" + block.source().key() + "`", "use `conditions`");
      for (Field clause : block.userClauses()) {
        clause.error(
            Code.NEEDS_ADMISSION,
            "`" + clause.key() + "` needs a user, and a cleanup has none",
            "remove it");
      }
    }
    for (ContextEntry entry : policy.context()) {
      if (entry.origin() instanceof ContextEntry.ConfigMap configMap) {
        reportNotPortable(configMap.source());
      } else if (entry.origin() instanceof ContextEntry.ImageRegistry registry) {
        reportNotPortable(registry.source());
      }
    }
  }

  private static void reportNotPortable(Field origin) {
    origin
        .refusedInCluster()
        .warning(
            Code.NOT_PORTABLE,
            "Kyverno does not allow `" + origin.key() + "` in a cleanup policy",
            "use `apiCall` if it has to run there too");
  }
}
