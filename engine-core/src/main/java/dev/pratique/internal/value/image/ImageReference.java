package dev.pratique.internal.value.image;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.Locale;

/**
 * A container image's name, split up as Kyverno does: {@code nginx} has the default registry, the
 * path {@code nginx} (not {@code library/nginx}) and the tag {@code latest}.
 *
 * @param tag empty only if there is a digest
 * @param digest such as {@code sha256:...}, or empty
 */
public record ImageReference(String registry, String path, String tag, String digest) {
  /** Parses an image; throws {@link EvaluationException}, and nothing else, if it is malformed. */
  public static ImageReference parse(String image, String defaultRegistry) {
    String full = namesRegistry(image) ? image : defaultRegistry + "/" + image;
    int at = full.indexOf('@');
    int tagEnd = at < 0 ? full.length() : at;
    int slash = full.indexOf('/');
    int colon = slash < tagEnd ? full.indexOf(':', slash) : -1;
    boolean tagged = colon >= 0 && colon < tagEnd;
    String problem = ImageGrammar.MALFORMED;
    if (slash < tagEnd) {
      String registry = full.substring(0, slash);
      String path = full.substring(slash + 1, tagged ? colon : tagEnd);
      String tag = tagged ? full.substring(colon + 1, tagEnd) : null;
      String digest = at < 0 ? null : full.substring(at + 1);
      problem = ImageGrammar.problem(registry, path, tag, digest);
      if (problem == null) {
        String impliedTag = digest == null ? "latest" : "";
        return new ImageReference(
            registry, path, tag == null ? impliedTag : tag, digest == null ? "" : digest);
      }
    }
    throw new EvaluationException(
        "bad image: "
            + full
            + ", defaultRegistry: "
            + defaultRegistry
            + ", enableDefaultRegistryMutation: true: "
            + problem);
  }

  /** Returns whether an image's first component is a host rather than a part of its path. */
  public static boolean namesRegistry(String image) {
    int slash = image.indexOf('/');
    if (slash < 0) {
      return false;
    }
    String first = image.substring(0, slash);
    return first.indexOf('.') >= 0
        || first.indexOf(':') >= 0
        || first.equals("localhost")
        || !first.toLowerCase(Locale.ROOT).equals(first);
  }

  /** Returns the last component of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Returns the registry and the path. */
  public String repository() {
    return registry + "/" + path;
  }

  /** Returns the repository with the digest or, if there is none, with the tag. */
  public String reference() {
    return digest.isEmpty() ? referenceWithTag() : repository() + "@" + digest;
  }

  /** Returns the repository, a colon and the tag, even if that is empty. */
  public String referenceWithTag() {
    return registry + "/" + path + ":" + tag;
  }

  public ImageReference withDigest(String pinned) {
    return new ImageReference(registry, path, tag, pinned);
  }

  /** Returns a new object with the parts as policies read them. */
  public ObjectNode toJson() {
    ObjectNode parts =
        Json.smallObject(8).put("registry", registry).put("name", name()).put("path", path);
    if (!tag.isEmpty()) {
      parts.put("tag", tag);
    }
    if (!digest.isEmpty()) {
      parts.put("digest", digest);
    }
    String withTag = referenceWithTag();
    return parts
        .put("reference", digest.isEmpty() ? withTag : reference())
        .put("referenceWithTag", withTag);
  }

  @Override
  public String toString() {
    return reference();
  }
}
