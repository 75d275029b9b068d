package dev.pratique.kubernetes.internal.webhook;

import dev.pratique.spi.ApiResource;

/** A resource in any of its versions. */
record GroupResource(String group, String plural) {
  static GroupResource of(ApiResource kind) {
    return new GroupResource(kind.group(), kind.plural());
  }

  @Override
  public String toString() {
    return group + "/" + plural;
  }
}
