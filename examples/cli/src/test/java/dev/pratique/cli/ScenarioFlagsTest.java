package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScenarioFlagsTest extends Workspace {
  private static final String POD = pod("a", "3Gi");

  private static List<String> messages(Object... arguments) {
    List<Object> all = new ArrayList<>(List.of("apply", "-r", "-", "--output-format", "json"));
    all.addAll(List.of(arguments));
    Run run = Run.withInput(POD, all.toArray());
    assertThat(run.err()).doesNotContain("error");
    return run.json().get("results").findValuesAsText("message");
  }

  private Path saying(String name, String message) {
    return policy(
        name,
        "context: [{name: cm, configMap: {name: settings, namespace: default}}]\nvalidate: {deny: {}, message: '"
            + message
            + "'}");
  }

  @Test
  void takesValuesFromFileAndFlags() {
    Path values =
        file(
            "values.yaml",
            """
            globalValues: {cm.data.a: global, cm.data.b: global, cm.data.c: global}
            policies:
            - name: p
              resources: [{name: a, values: {cm.data.b: resource, cm.data.c: resource}}]
              rules: [{name: r, values: {cm.data.d: rule}}]
            """);
    assertThat(
            messages(
                saying("p", "{{cm.data.a}} {{cm.data.b}} {{cm.data.c}} {{cm.data.d}}"),
                "-f",
                values,
                "--set",
                "cm.data.c=x=1,e=f"))
        .containsExactly("global resource x=1 rule");
  }

  @Test
  void takesStoredResourcesFromAContextFileOrTargets() {
    String settings =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {a: stored}}";
    Path policy = saying("p", "{{cm.data.a}}");
    assertThat(
            messages(
                policy, "--context-file", file("c.yaml", "spec: {resources: [" + settings + "]}")))
        .containsExactly("stored");
    assertThat(messages(policy, "--target-resource", file("t.yaml", settings)))
        .containsExactly("stored");
  }

  @Test
  void takesTheUser() {
    Path user =
        file("user.yaml", "clusterRoles: [admin]\nuserInfo: {username: kim, groups: [dev]}");
    assertThat(
            messages(
                saying(
                    "p",
                    "{{request.userInfo.username}} {{request.userInfo.groups[0]}} {{request.clusterRoles[0]}}"),
                "-u",
                user))
        .containsExactly("kim dev admin");
  }

  @Test
  void givesEachPolicyItsOwnRequestAndStillMutatesFirst() {
    String message =
        "{{request.operation}} {{request.object.metadata.labels.team}} {{request.oldObject.spec.was || ''new''}}";
    Path values =
        file(
            "values.yaml",
            "policies: [{name: first, resources: [{name: a, values: {request.operation: UPDATE, request.oldObject.spec.was: old}}]}]");
    assertThat(
            messages(
                saying("first", message),
                saying("second", message),
                policy("label", LABEL),
                "-f",
                values))
        .endsWith("UPDATE none old", "CREATE none new");
  }

  @Test
  void takesExceptions() {
    String exception =
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: lift, namespace: default}
        spec:
          exceptions: [{policyName: limits, ruleNames: [r]}]
          match: {any: [{resources: {kinds: [Pod]}}]}
        """;
    Path policy = policy("limits", LIMITS);
    assertThat(
            Run.withInput(POD, "apply", policy, "-r", "-", "-e", file("e.yaml", exception)).out())
        .contains("fail: 0", "skip: 1");
    assertThat(
            Run.of(
                    "apply",
                    policy,
                    "-r",
                    file("both.yaml", POD + exception),
                    "--exceptions-with-resources")
                .out())
        .contains("fail: 0", "skip: 1");
  }

  @Test
  void takesNamespaceLabelsAndValuesForElements() {
    String rule =
        """
        exclude: {any: [{resources: {namespaceSelector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}}}]}
        validate:
          message: '{{cm.data.a}}'
          foreach:
          - list: request.object.spec.containers
            context: [{name: cm, configMap: {name: settings, namespace: default}}]
            deny: {conditions: {all: [{key: '{{cm.data.a}}', operator: Equals, value: second}]}}
        """;
    String values =
        "policies: [{name: p, rules: [{name: r, foreachValues: {cm.data.a: [first, second]}}]}]\n";
    String pod = POD.replace("---", "  - name: d");
    Path policy = policy("p", rule);
    assertThat(Run.withInput(pod, "apply", policy, "-r", "-", "-f", file("v.yaml", values)).out())
        .contains("pass: 0, fail: 0");
    Path labelled =
        file("v.yaml", values + "namespaceSelector: [{name: default, labels: {tier: gold}}]");
    assertThat(Run.withInput(pod, "apply", policy, "-r", "-", "-f", labelled).out())
        .contains("second", "fail: 1");
  }

  @Test
  void takesPayloadsWhole() {
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          evaluation: {mode: JSON}
          validations: [{expression: size(object.items) < 2, message: too many}]
        """;
    Path payload = file("list.json", "{\"kind\": \"TodoList\", \"items\": [1, 2]}");
    assertThat(relative(Run.withInput(policy, "apply", "-", "--json", payload).out()))
        .startsWith("list.json:1:22 fail p on list.json\n    too many\n");
  }

  @Test
  void takesParametersAndImageData() {
    String policies =
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: vap}
        spec:
          paramKind: {apiVersion: v1, kind: ConfigMap}
          matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
          validations: [{expression: 'false', messageExpression: params.data.a}]
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: b}
        spec: {policyName: vap, validationActions: [Deny], paramRef: {name: settings, parameterNotFoundAction: Deny}}
        """;
    Path parameter =
        file(
            "cm.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: given}}");
    assertThat(messages(file("vap.yaml", policies), "--parameter-resource", parameter))
        .singleElement()
        .asString()
        .contains("given");
    Path image =
        policy(
            "image",
            "context: [{name: i, imageRegistry: {reference: 'app:1'}}]\nvalidate: {deny: {}, message: '{{i.manifest.note}}'}");
    assertThat(
            messages(
                image,
                "--context-file",
                file("c.yaml", "spec: {images: [{image: 'app:1', manifest: {note: canned}}]}")))
        .containsExactly("canned");
  }

  @Test
  void stopsAtABrokenValuesFile() {
    Run run =
        Run.withInput(
            POD,
            "apply",
            policy("limits", LIMITS),
            "-r",
            "-",
            "-f",
            file("values.yaml", "globalValue: {}\npolicies: {name: p}"));
    assertThat(relative(run.err()))
        .isEqualTo(
            """
            values.yaml:1:1 error[unknown-field] `globalValue` is not a field here (help: try `globalValues`)
            values.yaml:2:1 error[wrong-type] `policies` has to be a list (help: start each entry with `- `)
            """);
    assertThat(run.exitCode()).isEqualTo(1);
  }
}
