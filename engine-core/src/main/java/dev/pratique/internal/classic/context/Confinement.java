package dev.pratique.internal.classic.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.AbortException;
import java.net.URLDecoder;
import java.util.List;

/** Keeps a namespaced policy, which any tenant may write, from reading outside its namespace. */
final class Confinement {
  private Confinement() {}

  /** Refuses an API path that does not lie at or below the namespace. */
  static void checkPath(String url, String namespace) {
    String path = Splitter.on('?').split(url).iterator().next();
    List<String> steps =
        Splitter.on('/').omitEmptyStrings().splitToList(URLDecoder.decode(path, UTF_8));
    int at =
        steps.isEmpty()
            ? -1
            : steps.get(0).equals("api") ? 2 : steps.get(0).equals("apis") ? 3 : -1;
    if (at < 0
        || steps.size() < at + 2
        || !steps.get(at).equals("namespaces")
        || !steps.get(at + 1).equals(namespace)
        || path.contains("//")
        || steps.contains("..")
        || steps.contains(".")) {
      throw refusal(namespace, path);
    }
  }

  /** No {@code default} may hide this, so it aborts the rule. */
  static AbortException refusal(String namespace, String what) {
    return new AbortException(
        "a policy in namespace " + namespace + " cannot read " + what + ", which lies outside it");
  }
}
