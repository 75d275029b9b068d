package dev.pratique.offline.internal.suite;

import dev.pratique.offline.internal.resource.ResourceId;

/**
 * How an expectation names resources. An empty part stands for any.
 *
 * @param isNameless whether it is about those that have only a {@code generateName}
 */
public record ResourceName(
    String apiVersion, String kind, String namespace, String name, boolean isNameless) {
  /** Reads {@code name}, {@code namespace/name} or {@code namespace/}. */
  static ResourceName of(String kind, String namespace, String written) {
    int slash = written.indexOf('/');
    return new ResourceName(
        "",
        kind,
        slash < 0 ? namespace : written.substring(0, slash),
        written.substring(slash + 1),
        written.endsWith("/"));
  }

  /** Returns the name of a payload in this file. */
  static String ofPayload(String path) {
    return path.replaceAll("(?<=^|/)\\./", "");
  }

  boolean matches(ResourceId resource) {
    return fits(kind, resource.kind())
        && fits(apiVersion, resource.apiVersion())
        && fits(namespace, resource.orInDefault().namespace())
        && (isNameless ? resource.name().isEmpty() : fits(name, resource.name()));
  }

  /** A payload goes by its path, or by the name of its file. */
  boolean matchesPayload(String path) {
    if (name.isEmpty()) {
      return kind.isEmpty() && !isNameless;
    }
    String written = ofPayload(namespace.isEmpty() ? name : namespace + "/" + name);
    return path.equals(written) || path.endsWith("/" + written);
  }

  private static boolean fits(String wanted, String actual) {
    return wanted.isEmpty() || wanted.equals(actual);
  }

  @Override
  public String toString() {
    if (!name.isEmpty()) {
      return new ResourceId(apiVersion, kind, namespace, name).toString();
    }
    return "any "
        + (kind.isEmpty() ? "resource" : kind)
        + (isNameless ? " without a name in `" + namespace + "`" : "");
  }
}
