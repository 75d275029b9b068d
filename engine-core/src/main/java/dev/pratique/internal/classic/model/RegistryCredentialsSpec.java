package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;

/** An {@code imageRegistryCredentials}. If it was left out, its source is not present. */
public record RegistryCredentialsSpec(
    Field source, boolean allowsInsecureRegistry, TextList providers, TextList secrets) {
  static RegistryCredentialsSpec read(Field owner) {
    Field credentials = owner.get("imageRegistryCredentials");
    return new RegistryCredentialsSpec(
        credentials,
        credentials.get("allowInsecureRegistry").booleanOr(false),
        new TextList(credentials.get("providers")),
        new TextList(credentials.get("secrets")));
  }
}
