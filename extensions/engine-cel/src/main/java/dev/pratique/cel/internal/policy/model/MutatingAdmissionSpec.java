package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MutatingAdmissionPolicy. */
public record MutatingAdmissionSpec(
    CommonSpec common, @Nullable ParamKind paramKind, List<Mutation> mutations, boolean reinvoked) {
  public static MutatingAdmissionSpec read(Field document) {
    Field spec = document.get("spec");
    return new MutatingAdmissionSpec(
        CommonSpec.read(document),
        ParamKind.read(spec.get("paramKind")),
        Mutation.readAll(spec.get("mutations")),
        Mutation.readReinvocation(spec.get("reinvocationPolicy")));
  }

  public List<CelText> expressions() {
    return common.expressionsWith(mutations.stream().map(Mutation::expression));
  }
}
