package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A login to a registry. Its text form never shows the secret. Immutable. */
public final class Credentials {
  /** What the secret is. More constants may be added. */
  public enum Kind {
    /** The user's password or access token. */
    PASSWORD,
    /** An OAuth2 refresh token, which the registry's token service takes. */
    IDENTITY_TOKEN,
    /** A bearer token, which the registry itself takes. */
    REGISTRY_TOKEN
  }

  private final Kind kind;
  private final String username;
  private final String secret;

  private Credentials(Kind kind, String username, String secret) {
    this.kind = kind;
    this.username = requireNonNull(username);
    this.secret = requireNonNull(secret);
  }

  /** Returns credentials of kind {@link Kind#PASSWORD}. */
  public static Credentials password(String username, String password) {
    return new Credentials(Kind.PASSWORD, username, password);
  }

  /** Returns credentials of kind {@link Kind#IDENTITY_TOKEN}. */
  public static Credentials identityToken(String token) {
    return new Credentials(Kind.IDENTITY_TOKEN, "", token);
  }

  /** Returns credentials of kind {@link Kind#REGISTRY_TOKEN}. */
  public static Credentials registryToken(String token) {
    return new Credentials(Kind.REGISTRY_TOKEN, "", token);
  }

  /** Returns what the secret is. */
  public Kind kind() {
    return kind;
  }

  /** Returns the user; empty for a token. */
  public String username() {
    return username;
  }

  /** Returns the password or token. */
  public String secret() {
    return secret;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Credentials that
        && kind == that.kind
        && username.equals(that.username)
        && secret.equals(that.secret);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, username, secret);
  }

  @Override
  public String toString() {
    return username.isEmpty() ? kind.toString() : kind + " of " + username;
  }
}
