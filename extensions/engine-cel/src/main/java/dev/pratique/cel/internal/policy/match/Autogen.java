package dev.pratique.cel.internal.policy.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.request.Subject;
import java.util.ArrayList;
import java.util.List;

/**
 * Extends a policy for Pods to their controllers.
 *
 * <p>Kyverno makes a copy of the policy for each place where a template can be, with the text
 * {@code object.spec} replaced by the path to it. Here each expression is compiled once: {@code
 * object.spec} becomes {@code _bject.spec}, a name that stands for the Pod or the template at run
 * time. It has the same length, so diagnostics still point into the author's text. Immutable.
 */
public final class Autogen {
  private static final List<String> TEMPLATE = List.of("spec", "template");
  private static final List<String> JOB_TEMPLATE =
      List.of("spec", "jobTemplate", "spec", "template");
  private static final List<String> CONTROLLERS =
      List.of("daemonsets", "deployments", "replicasets", "statefulsets", "jobs", "cronjobs");
  private static final List<String> ROOTS =
      List.of("object", "oldObject", "request.object", "request.oldObject");

  private final MatchConstraints constraints;
  private final boolean isOn;

  private Autogen(MatchConstraints constraints, boolean isOn) {
    this.constraints = constraints;
    this.isOn = isOn;
  }

  /** Compiles the {@code matchConstraints} and {@code autogen} of a spec. */
  public static Autogen compile(Field spec) {
    MatchConstraints written = MatchConstraints.compile(spec.get("matchConstraints"));
    Field listed = spec.get("autogen").get("podControllers").get("controllers");
    for (Field controller : listed.elements()) {
      if (!CONTROLLERS.contains(controller.text())) {
        controller.warning(
            Code.SUSPICIOUS,
            "`" + controller.text() + "` is not a controller that autogen knows",
            "use " + String.join(", ", CONTROLLERS));
      }
    }
    List<String> wanted =
        listed.isPresent()
            ? listed.texts().stream().filter(CONTROLLERS::contains).toList()
            : CONTROLLERS;
    if (wanted.isEmpty() || !written.selectsJustPods()) {
      if (!wanted.isEmpty() && listed.isPresent()) {
        listed.warning(
            Code.SUSPICIOUS,
            "autogen does not apply to this policy",
            "match `pods` alone, with no selector, name or exclusion");
      }
      return new Autogen(written, false);
    }
    List<ResourceRule> rules = new ArrayList<>(written.rules());
    for (String plural : wanted) {
      rules.add(rules.get(0).forController(plural.endsWith("jobs") ? "batch" : "apps", plural));
    }
    return new Autogen(written.withRules(rules), true);
  }

  /** Compiles the {@code matchConstraints} of a spec that is never extended to controllers. */
  public static Autogen off(Field spec) {
    return new Autogen(MatchConstraints.compile(spec.get("matchConstraints")), false);
  }

  /** Declares the names that {@link #redirecting} brings in. */
  public static CelEnvironment declare(CelEnvironment environment) {
    return environment
        .withInput("_bject", "dyn", host -> pod(Run.of(host).object(), Run.of(host)))
        .withInput("_ldObject", "dyn", host -> pod(Run.of(host).oldObject(), Run.of(host)))
        .withInput(
            "_equest.object",
            "dyn",
            host -> pod(Run.of(host).request().path("object"), Run.of(host)))
        .withInput("_equest.oldObject", "dyn", host -> pod(Run.of(host).oldObject(), Run.of(host)));
  }

  /** Returns the constraints, with the controllers if there are any. */
  public MatchConstraints matcher() {
    return constraints;
  }

  /**
   * Returns a compiler that reads these fields, such as {@code spec}, from a controller's template.
   */
  public ExpressionCompiler redirecting(ExpressionCompiler expressions, String... fields) {
    return isOn ? expressions.rewriting(text -> redirect(text, List.of(fields))) : expressions;
  }

  /** Tells a run where its object keeps the Pod. */
  public <R extends Run> R aim(R run) {
    Subject subject = run.context().subject();
    if (isOn && !subject.group().isEmpty() && !subject.request().isPayload()) {
      run.setTemplatePath(subject.plural().equals("cronjobs") ? JOB_TEMPLATE : TEMPLATE);
    }
    return run;
  }

  /**
   * Returns a fixed message with the paths in it leading into the template, as Kyverno words it.
   */
  public static String reword(String message, Run run) {
    if (run.templatePath().isEmpty() || !message.contains("bject.")) {
      return message;
    }
    String template = "." + String.join(".", run.templatePath());
    String reworded = message;
    for (String root : List.of("object", "oldObject")) {
      reworded =
          reworded
              .replace(root + ".spec", root + template + ".spec")
              .replace(root + ".metadata", root + template + ".metadata")
              .replace(root + template + ".metadata.namespace", root + ".metadata.namespace");
    }
    return reworded;
  }

  private static JsonNode pod(JsonNode object, Run run) {
    JsonNode found = object;
    List<String> path = run.templatePath();
    for (int i = 0; i < path.size(); i++) {
      found = found.get(path.get(i));
      if (found == null) {
        throw CelException.noSuchKey(path.get(i));
      }
    }
    return found;
  }

  private static String redirect(String text, List<String> fields) {
    char[] redirected = text.toCharArray();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '"' || c == '\'') {
        at = endOfString(text, at);
      } else if (text.startsWith("//", at)) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else {
        if ((c == 'o' || c == 'r') && startsName(text, at) && readsTemplate(text, at, fields)) {
          redirected[at] = '_';
        }
        at++;
      }
    }
    return new String(redirected);
  }

  private static boolean startsName(String text, int at) {
    char before = at == 0 ? ' ' : text.charAt(at - 1);
    return !Character.isJavaIdentifierPart(before)
        && before != '.'
        && !text.startsWith(".?", at - 2);
  }

  private static boolean readsTemplate(String text, int at, List<String> fields) {
    for (String root : ROOTS) {
      int field = at + root.length() + 1;
      if (text.startsWith(root + ".", at)) {
        // A template has no namespace: its Pods get the controller's.
        return fields.stream().anyMatch(name -> text.startsWith(name, field))
            && !text.startsWith("metadata.namespace", field)
            && !text.startsWith("metadata.?namespace", field);
      }
    }
    return false;
  }

  private static int endOfString(String text, int start) {
    String single = text.substring(start, start + 1);
    String quote = text.startsWith(single.repeat(3), start) ? single.repeat(3) : single;
    boolean isRaw = start > 0 && Character.toLowerCase(text.charAt(start - 1)) == 'r';
    int at = start + quote.length();
    while (at < text.length() && !text.startsWith(quote, at)) {
      at += !isRaw && text.charAt(at) == '\\' ? 2 : 1;
    }
    return at + quote.length();
  }
}
