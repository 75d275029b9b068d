package dev.pratique.testkit.internal.suite;

import dev.pratique.testkit.internal.resource.ResourceId;

/** How an expectation names resources. An empty part stands for any. */
public record ResourceName(String apiVersion, String kind, String namespace, String name) {
  /** Reads {@code name} or {@code namespace/name}. */
  static ResourceName of(String kind, String namespace, String written) {
    int slash = written.indexOf('/');
    return new ResourceName(
        "",
        kind,
        slash < 0 ? namespace : written.substring(0, slash),
        written.substring(slash + 1));
  }

  boolean matches(ResourceId resource) {
    return fits(kind, resource.kind())
        && fits(apiVersion, resource.apiVersion())
        && fits(namespace, resource.orInDefault().namespace())
        && fits(name, resource.name());
  }

  private static boolean fits(String wanted, String actual) {
    return wanted.isEmpty() || wanted.equals(actual);
  }

  @Override
  public String toString() {
    return name.isEmpty()
        ? "any " + (kind.isEmpty() ? "resource" : kind)
        : new ResourceId(apiVersion, kind, namespace, name).toString();
  }
}
