package dev.pratique.cel.internal.policy.run;

/** Whose words the errors and default messages of a policy use. */
public enum MessageStyle {
  /** Kyverno's own, which leave an error as CEL gave it. */
  KYVERNO,
  /** The API server's, which name the expression and the variable that failed. */
  KUBERNETES
}
