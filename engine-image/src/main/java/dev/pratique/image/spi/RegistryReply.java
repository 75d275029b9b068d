package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

import dev.pratique.Incubating;
import java.util.Optional;

/** A registry's answer. A reason appears in the rule's message. Immutable. */
public final class RegistryReply {
  /** How the request ended. More constants may be added. */
  public enum Kind {
    /** Here is the content. */
    FOUND,
    /** There certainly is no such thing. */
    ABSENT,
    /** The registry will not give it, as for wrong credentials. The rule fails. */
    REFUSED,
    /** There was no usable answer. The rule is an error, and {@code failurePolicy} decides. */
    FAILED
  }

  private final Kind kind;
  private final byte[] content;
  private final String reason;

  private final String digest;
  private final boolean loginRefused;

  private RegistryReply(Kind kind, byte[] content, String reason) {
    this(kind, content, reason, "", false);
  }

  private RegistryReply(
      Kind kind, byte[] content, String reason, String digest, boolean loginRefused) {
    this.digest = requireNonNull(digest);
    this.loginRefused = loginRefused;
    this.kind = kind;
    this.content = requireNonNull(content);
    this.reason = requireNonNull(reason);
  }

  /** Returns content. It is not copied, so leave it unchanged. */
  public static RegistryReply found(byte[] content) {
    return new RegistryReply(Kind.FOUND, content, "");
  }

  /** Returns a reply of kind {@link Kind#ABSENT}. */
  public static RegistryReply absent(String reason) {
    return new RegistryReply(Kind.ABSENT, new byte[0], reason);
  }

  /** Returns a reply of kind {@link Kind#REFUSED}. */
  public static RegistryReply refused(String reason) {
    return new RegistryReply(Kind.REFUSED, new byte[0], reason);
  }

  /** Returns a refusal of the request's login, or of its lack of one. The engine tries its next. */
  @Incubating
  public static RegistryReply loginRefused(String reason) {
    return new RegistryReply(Kind.REFUSED, new byte[0], reason, "", true);
  }

  /** Returns a manifest's digest, such as {@code sha256:...}, for {@link ImageRegistry#resolve}. */
  @Incubating
  public static RegistryReply digest(String digest) {
    return new RegistryReply(Kind.FOUND, new byte[0], "", digest, false);
  }

  /** Returns the digest that stands in for the content, if there is one. */
  @Incubating
  public Optional<String> digest() {
    return digest.isEmpty() ? Optional.empty() : Optional.of(digest);
  }

  /** Returns whether another login might have been let in. */
  @Incubating
  public boolean isLoginRefused() {
    return loginRefused;
  }

  /** Returns a reply of kind {@link Kind#FAILED}. */
  public static RegistryReply failed(String reason) {
    return new RegistryReply(Kind.FAILED, new byte[0], reason);
  }

  /** Returns how the request ended. */
  public Kind kind() {
    return kind;
  }

  /** Returns the content, which is not to be changed; empty unless it was found. */
  public byte[] content() {
    return content;
  }

  /** Returns why there is no content; empty if there is. */
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return kind + ": " + (kind == Kind.FOUND ? content.length + " bytes" : reason);
  }
}
