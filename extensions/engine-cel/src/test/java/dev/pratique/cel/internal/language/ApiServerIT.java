package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.Limits;
import dev.pratique.cel.differential.ApiServer;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.cel.internal.library.kubernetes.KubernetesLibrary;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.ControlPlane;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Has a real API server evaluate the examples. Each becomes a validation that looks its own result
 * up in an empty map, so that a value and an error alike come back in the refusal.
 */
class ApiServerIT {
  private static final String POLICY =
      """
      {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy",
       "metadata": {"name": "oracle"},
       "spec": {"validations": %s, "matchConstraints": {"resourceRules": [
         {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}]}}}
      {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicyBinding",
       "metadata": {"name": "oracle"}, "spec": {"policyName": "oracle", "validationActions": ["Deny"]}}
      """;
  private static final String ERROR = "resulted in error: ";

  private static final List<String> CHECKS =
      List.of(
          "authorizer.group('').resource('pods').namespace('a').check('create').allowed()",
          "authorizer.requestResource.check('create').allowed()",
          "authorizer.serviceAccount('a', 'b').group('').resource('pods').check('create').allowed()",
          "authorizer.serviceAccount('a', 'b').path('/healthz').check('get').errored()",
          "authorizer.serviceAccount('a', 'reader').group('').resource('pods').namespace('default').name('p').subresource('log').check('get').reason()",
          "authorizer.serviceAccount('a', 'reader').group('').resource('pods').namespace('default').name('q').subresource('log').check('get').allowed()",
          "authorizer.serviceAccount('a', 'B').path('/').check('get').allowed()",
          "authorizer.path(' ').check('get').allowed()",
          "authorizer.group('').resource('').check('get').allowed()");

  private static ControlPlane plane;

  @BeforeAll
  static void start() {
    plane = ApiServer.shared().plane();
    plane.kubectl(
        "create", "role", "logs", "--verb=get", "--resource=pods/log", "--resource-name=p");
    plane.kubectl("create", "rolebinding", "logs", "--role=logs", "--serviceaccount=a:reader");
  }

  @TestFactory
  Stream<DynamicTest> answersAsTheApiServerDoes() {
    List<String> examples = new ArrayList<>(Evaluations.examples("kubernetes.txt").keySet());
    examples.addAll(CHECKS);
    List<String> answers = ask(examples);
    assertThat(answers).hasSameSizeAs(examples);
    return IntStream.range(0, examples.size())
        .mapToObj(
            i ->
                DynamicTest.dynamicTest(
                    examples.get(i),
                    () -> assertThat(ourAnswer(examples.get(i))).isEqualTo(answers.get(i))));
  }

  private static String revealing(String expression) {
    return "{'': true}['= %s'.format([dyn([dyn(" + expression + ")])])]";
  }

  private static List<String> ask(List<String> examples) {
    ArrayNode validations = Json.array();
    StringBuilder secrets = new StringBuilder();
    for (int i = 0; i < examples.size(); i++) {
      validations
          .addObject()
          .put(
              "expression",
              "object.metadata.name != 'e" + i + "' ? true : " + revealing(examples.get(i)));
      secrets.append(secret(i));
    }
    plane.apply(POLICY.formatted(JsonText.write(validations)));
    plane.await("the policy", () -> create(secret(0)).contains(ERROR));
    return create(secrets.toString())
        .lines()
        .filter(line -> line.contains(ERROR))
        .map(line -> line.substring(line.indexOf(ERROR) + ERROR.length()))
        .toList();
  }

  private static String secret(int number) {
    return "---\n{apiVersion: v1, kind: Secret, metadata: {name: e" + number + "}}\n";
  }

  private static String create(String documents) {
    return plane
        .run(documents, "create", "--dry-run=server", "--validate=false", "-f", "-")
        .errors();
  }

  private static String ourAnswer(String example) {
    JsonNode request =
        Evaluations.json(
            "{'userInfo': {'username': 'admin', 'groups': ['system:masters']}, 'resource': {'resource': 'secrets'}}");
    Program program =
        Libraries.STANDARD
            .withConstant(
                "authorizer",
                KubernetesLibrary.AUTHORIZER,
                KubernetesLibrary.authorizer(request.get("userInfo")))
            .withConstant(
                "authorizer.requestResource",
                KubernetesLibrary.RESOURCE_CHECK,
                KubernetesLibrary.requestResource(request))
            .compile(revealing(example))
            .orElseThrow();
    try {
      return "no error but "
          + program.evaluate(
              new Activation(
                  new ClusterHost(Evaluations.NOW, new Random(1)), Budget.of(Limits.defaults())));
    } catch (CelException e) {
      return e.getMessage();
    }
  }

  private record ClusterHost(Instant now, RandomGenerator random) implements EvaluationInputs {
    @Override
    public Lookup<JsonNode> authorize(JsonNode spec) {
      String review = JsonText.write(Json.object().set("spec", spec));
      String answer =
          plane
              .run(
                  review,
                  "create",
                  "--raw=/apis/authorization.k8s.io/v1/subjectaccessreviews",
                  "-f",
                  "-")
              .output();
      return Lookup.found(JsonText.parse(answer, Limits.defaults()).get("status"));
    }
  }
}
