package dev.pratique.convert.internal.image;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.value.json.Json;

/**
 * Translates {@code imageReferences}. They saw {@code nginx} as {@code docker.io/nginx:latest},
 * where the globs of Kyverno's ImageValidatingPolicy see it as it is spelt. So a glob that a short
 * spelling would get past is followed by an expression that completes the name.
 */
final class ImageGlobs {
  private static final String DEFAULT_REGISTRY = "docker.io/";
  private static final Cel REF = Cel.name("ref");

  private ImageGlobs() {}

  static ArrayNode references(ImageCheckSpec check) {
    ArrayNode references = Json.array();
    for (String glob : check.references()) {
      if (glob.contains("@")) {
        throw UnconvertibleException.at(
            check.source(),
            "a tag before the digest would get an image past the glob `" + glob + "`",
            "write an `expression` over `ref` by hand, which sees the image as it is spelt");
      }
      references.addObject().put("glob", glob);
      Cel completed = REF;
      if (readsDefaultRegistry(glob)) {
        completed = unless("^(localhost|[^/]*[.:A-Z][^/]*)/", DEFAULT_REGISTRY).plus(completed);
      }
      if (readsTag(glob)) {
        completed = completed.plus(unless(":[^/]*$", ":latest"));
      }
      if (!completed.equals(REF)) {
        references.addObject().put("expression", Wildcards.matches(completed, glob).toString());
      }
    }
    return references;
  }

  private static boolean readsDefaultRegistry(String glob) {
    String start = glob.replaceFirst("[*?].*", "");
    return !glob.matches("\\*+")
        && (DEFAULT_REGISTRY.startsWith(start) || start.startsWith(DEFAULT_REGISTRY));
  }

  /** Only a plain name before a final star takes an image with any tag or none. */
  private static boolean readsTag(String glob) {
    return !glob.substring(glob.lastIndexOf('/') + 1).matches("[^:*?]*\\*+");
  }

  private static Cel unless(String regex, String implied) {
    return REF.method("matches", Cel.of(regex)).choose(Cel.of(""), Cel.of(implied));
  }
}
