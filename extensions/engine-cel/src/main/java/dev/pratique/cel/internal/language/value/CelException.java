package dev.pratique.cel.internal.language.value;

/**
 * CEL's error value. The logical operators may absorb it, unlike an exhausted budget. Its message
 * has cel-go's wording, because Kyverno prints it.
 */
public final class CelException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CelException(String message) {
    super(message, null, false, false);
  }

  public static CelException noSuchOverload() {
    return new CelException("no such overload");
  }

  public static CelException noSuchOverload(String function) {
    return new CelException("no such overload: " + function);
  }

  public static CelException noSuchKey(Object key) {
    return new CelException("no such key: " + ValueText.of(key));
  }

  /** Returns whether a computation ends without an error, for functions such as {@code isURL}. */
  public static boolean isAvoidedBy(Runnable computation) {
    try {
      computation.run();
      return true;
    } catch (CelException e) {
      return false;
    }
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
