package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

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

  private RegistryReply(Kind kind, byte[] content, String reason) {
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
