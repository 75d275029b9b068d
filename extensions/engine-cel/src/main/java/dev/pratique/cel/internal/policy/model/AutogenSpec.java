package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * The {@code autogen} of a policy.
 *
 * @param controllers the plurals in {@code podControllers.controllers}; empty if it is not written
 * @param wantsNativePolicy whether the policy asks to be translated to an admission policy of
 *     Kubernetes
 * @param field where the controllers are written
 */
public record AutogenSpec(
    Optional<List<String>> controllers, boolean wantsNativePolicy, Field field) {
  static AutogenSpec read(Field autogen) {
    Field listed = autogen.get("podControllers").get("controllers");
    return new AutogenSpec(
        listed.isPresent() ? Optional.of(listed.texts()) : Optional.empty(),
        autogen.get("validatingAdmissionPolicy").get("enabled").booleanOr(false)
            || autogen.get("mutatingAdmissionPolicy").get("enabled").booleanOr(false),
        listed);
  }
}
