package dev.pratique.testkit;

import dev.pratique.EvaluationOptions;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.offline.compare.PolicyComparison;
import java.util.List;

/**
 * What old and new policies make of one request, for a test that holds them to be alike. {@link
 * PolicyComparison} says what is compared; {@code toString()} gives its account. Immutable.
 */
public final class Comparison {
  /** What a request comes to; see {@link PolicyComparison.Verdict}. More constants may be added. */
  public enum Verdict {
    /** No rule objects. */
    ALLOWED,
    /** A rule fails or warns, but does not deny. */
    FLAGGED,
    /** A rule has an error, but does not deny. */
    ALLOWED_WITH_ERROR,
    /** A failure denies. */
    DENIED,
    /** Only an error denies. */
    DENIED_BY_ERROR
  }

  private final PolicyComparison compared;

  private Comparison(PolicyComparison compared) {
    this.compared = compared;
  }

  /** Decides a request with both sets, in every phase. */
  public static Comparison of(PolicySet oldPolicies, PolicySet newPolicies, Request request) {
    return new Comparison(PolicyComparison.of(oldPolicies, newPolicies, request));
  }

  /** Decides a request with both sets, under other options. */
  public static Comparison of(
      PolicySet oldPolicies, PolicySet newPolicies, Request request, EvaluationOptions options) {
    return new Comparison(PolicyComparison.of(oldPolicies, newPolicies, request, options));
  }

  /** Returns the request. */
  public Request request() {
    return compared.request();
  }

  /** Returns whether anything below differs. */
  public boolean differs() {
    return compared.differs();
  }

  /** Returns the verdict of the old policies. */
  public Verdict oldVerdict() {
    return Verdict.valueOf(compared.oldVerdict().name());
  }

  /** Returns the verdict of the new policies. */
  public Verdict newVerdict() {
    return Verdict.valueOf(compared.newVerdict().name());
  }

  /** Returns whether mutation leaves the resource otherwise. */
  public boolean patchDiffers() {
    return compared.patchDiffers();
  }

  /** Returns whether other resources are generated, changed or due for deletion. */
  public boolean otherResourcesDiffer() {
    return compared.otherResourcesDiffer();
  }

  /**
   * Returns the policies that both sets have, by name or as a conversion, and that object
   * differently.
   */
  public List<String> changedPolicies() {
    return compared.changedPolicies();
  }

  /** Returns whether any rule of either set matched. */
  public boolean isMatched() {
    return compared.isMatched();
  }

  @Override
  public String toString() {
    return compared.toString();
  }
}
