package dev.pratique.convert.internal.policy;

import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.value.wildcard.Wildcard;

/** Finds which classic exceptions concern a policy. */
public final class Exceptions {
  private Exceptions() {}

  public static boolean names(ExceptionSpec exception, PolicySpec policy) {
    return exception.exceptions().stream()
        .anyMatch(entry -> entry.policyName().text().equals(qualifiedName(policy)));
  }

  static boolean names(ExceptionSpec exception, PolicySpec policy, String rule) {
    return exception.exceptions().stream()
        .anyMatch(
            entry ->
                entry.policyName().text().equals(qualifiedName(policy))
                    && Wildcard.anyMatches(Wildcard.all(entry.ruleNames().values()), rule));
  }

  public static String qualifiedName(PolicySpec policy) {
    return policy.namespace().map(home -> home + "/").orElse("") + policy.metadata().name().text();
  }

  /** Returns the value by which a Pod Security policy knows that an exception applies. */
  static String token(ExceptionSpec exception) {
    return exception.metadata().namespaceOrDefault() + "/" + exception.metadata().name().text();
  }
}
