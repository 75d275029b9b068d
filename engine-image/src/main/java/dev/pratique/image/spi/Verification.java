package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import dev.pratique.Status;
import java.time.Instant;
import java.util.List;

/** A verdict on one attestor and image. A reason appears in the rule's message. Immutable. */
public final class Verification {
  private static final Verification SIGNED = new Verification(Status.PASS, "", List.of());

  private final Status status;
  private final String reason;
  private final List<JsonNode> statements;

  private final Instant signedAt;

  private Verification(Status status, String reason, List<JsonNode> statements) {
    this(status, reason, statements, Instant.EPOCH);
  }

  private Verification(Status status, String reason, List<JsonNode> statements, Instant signedAt) {
    this.signedAt = requireNonNull(signedAt);
    this.status = status;
    this.reason = requireNonNull(reason);
    this.statements = List.copyOf(statements);
  }

  /** Says that the attestor has signed the image. */
  public static Verification signed() {
    return SIGNED;
  }

  /**
   * Says that the attestor has signed these statements about the image, newest first. Each has a
   * {@code predicateType} and a {@code predicate}, as in in-toto, and is left unchanged from now
   * on.
   */
  public static Verification attested(List<JsonNode> statements) {
    return new Verification(Status.PASS, "", statements);
  }

  /** Is like {@link #attested(List)}, and says when the newest statement was signed. */
  @Incubating
  public static Verification attested(List<JsonNode> statements, Instant signedAt) {
    return new Verification(Status.PASS, "", statements, signedAt);
  }

  /** Returns when the newest statement was signed; the start of 1970 if that is unknown. */
  @Incubating
  public Instant signedAt() {
    return signedAt;
  }

  /** Says that the attestor has not signed. */
  public static Verification rejected(String reason) {
    return new Verification(Status.FAIL, reason, List.of());
  }

  /** Says that there is no telling. */
  public static Verification failed(String reason) {
    return new Verification(Status.ERROR, reason, List.of());
  }

  /** Returns {@link Status#PASS}, {@link Status#FAIL} if rejected, or {@link Status#ERROR}. */
  public Status status() {
    return status;
  }

  /** Returns why it is no pass; empty if it is. */
  public String reason() {
    return reason;
  }

  /** Returns the statements that were attested. */
  public List<JsonNode> statements() {
    return statements;
  }

  @Override
  public String toString() {
    return reason.isEmpty() ? status.toString() : status + ": " + reason;
  }
}
