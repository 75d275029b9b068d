package dev.pratique.cel.internal.policy.translation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.CompileResult;
import dev.pratique.cel.internal.language.Program;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.Mutation;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.Validation;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.internal.extension.translation.CelSource;
import dev.pratique.internal.extension.translation.NativeDraft;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a policy's expressions into a draft, and refuses those that the API server could not run
 * as the engine does. Variables have to be added before what reads them.
 */
final class NativeExpressions {
  private static final String EXCEPTIONS = "exceptions";

  private static final Pattern BINDING = Pattern.compile("\\bcel\\s*\\.\\s*bind\\s*\\(");

  private final NativeDraft draft;
  private CelEnvironment names = Environments.ofApiServer();
  private final Set<String> variables = new HashSet<>();

  NativeExpressions(NativeDraft draft) {
    this.draft = draft;
  }

  void addConditions(List<NamedExpression> conditions) {
    conditions.forEach(each -> draft.addCondition(each.name(), condition(each.expression(), "")));
  }

  /** Returns the text of a match condition; the owner is for messages. */
  String condition(CelText written, String owner) {
    // The API server tests the conditions before it has either of these.
    for (References.Reference use : References.free(written.text())) {
      String name = use.path().get(0);
      draft.refuseIf(
          name.equals("variables") || name.equals("namespaceObject") || name.equals(EXCEPTIONS),
          owner
              + "`"
              + written.label()
              + "` reads `"
              + name
              + "`, which the API server's match conditions lack");
    }
    return typed(written, "bool");
  }

  void addVariables(List<NamedExpression> written) {
    written.forEach(
        each -> addVariable(each.name(), rewritten(each.expression()), each.expression().label()));
  }

  void addVariable(String name, String text, String label) {
    draft.refuseIf(
        !variables.add(name), "the variable `" + name + "` is needed for the lists of exceptions");
    Program program = compile(text, label);
    names = program == null ? names.withBrokenVariable(name) : names.withVariable(name, program);
    draft.spec().withArray("/variables").addObject().put("name", name).put("expression", text);
  }

  void addValidations(List<Validation> validations, List<NamedExpression> auditAnnotations) {
    draft.refuseIf(
        validations.isEmpty() && auditAnnotations.isEmpty(), "the policy has no validations");
    for (Validation each : validations) {
      ObjectNode entry =
          draft
              .spec()
              .withArray("/validations")
              .addObject()
              .put("expression", typed(each.expression(), "bool"));
      if (!each.message().isBlank()) {
        // The API server takes no line break in a message.
        entry.put(
            "message",
            each.message().lines().map(String::strip).collect(Collectors.joining(" ")).strip());
      }
      CelText computed = each.messageExpression();
      if (computed != null) {
        entry.put("messageExpression", typed(computed, "string"));
      }
      if (!each.reason().isEmpty()) {
        entry.put("reason", each.reason());
      }
    }
    for (NamedExpression each : auditAnnotations) {
      draft
          .spec()
          .withArray("/auditAnnotations")
          .addObject()
          .put("key", each.name())
          .put("valueExpression", typed(each.expression(), "string"));
    }
  }

  void addMutations(List<Mutation> mutations) {
    draft.refuseIf(mutations.isEmpty(), "the policy has no mutations");
    for (Mutation each : mutations) {
      String text = rewritten(each.expression());
      compile(text, each.expression().label());
      draft
          .spec()
          .withArray("/mutations")
          .addObject()
          .put("patchType", each.isJsonPatch() ? "JSONPatch" : "ApplyConfiguration")
          .putObject(each.isJsonPatch() ? "jsonPatch" : "applyConfiguration")
          .put("expression", text);
    }
  }

  /** Returns the fields of {@code exceptions} that these expressions read. */
  static Set<String> exceptionListsIn(Stream<CelText> expressions) {
    return expressions
        .flatMap(each -> References.free(each.text()).stream())
        .map(References.Reference::path)
        .filter(path -> path.size() > 1 && path.get(0).equals(EXCEPTIONS))
        .map(path -> path.get(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The API server wants the result's type known in advance, where the engine takes {@code dyn}.
   */
  private String typed(CelText written, String type) {
    String text = rewritten(written);
    Program program = compile(text, written.label());
    if (program == null || !program.resultType().equals("dyn")) {
      return text;
    }
    return type.equals("bool")
        ? CelSource.parenthesized(text) + " ? true : false"
        : "string" + CelSource.parenthesized(text);
  }

  /** Returns the text with {@code variables.NAME} for each {@code exceptions.NAME}. */
  private String rewritten(CelText written) {
    StringBuilder text = new StringBuilder(written.text());
    for (References.Reference use : Lists.reverse(References.free(written.text()))) {
      List<String> path = use.path();
      String name = String.join(".", path.subList(0, Math.min(2, path.size())));
      draft.refuseIf(
          name.equals("request.object") || name.equals("request.oldObject"),
          "`"
              + written.label()
              + "` reads `"
              + name
              + "`, which the API server lacks; leave `request.` out");
      if (name.startsWith(EXCEPTIONS + ".")) {
        text.replace(use.offset(), use.offset() + EXCEPTIONS.length(), "variables");
      }
    }
    draft.refuseIf(
        BINDING.matcher(written.text()).find(),
        "`" + written.label() + "` uses `cel.bind`, which the API server lacks");
    return text.toString();
  }

  private @Nullable Program compile(String text, String label) {
    CompileResult compiled = names.compile(text);
    compiled.problems().stream()
        .limit(1)
        .forEach(
            problem ->
                draft.refuse(
                    "`" + label + "` does not compile in the API server: " + problem.message()));
    return compiled.program().orElse(null);
  }
}
