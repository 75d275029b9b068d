package dev.pratique.convert;

import static dev.pratique.convert.Converted.configMap;
import static dev.pratique.convert.Converted.container;
import static dev.pratique.convert.Converted.pod;
import static dev.pratique.convert.Converted.rule;
import static dev.pratique.convert.Converted.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.User;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValidateTest {
  private static final String UNPRIVILEGED =
      "validate: {pattern: {spec: {containers: [{=(securityContext): {=(privileged): 'false'}}]}}}";

  private static Converted denying(String kind, String key, String operator, String value) {
    return rule(
        kind,
        "validate: {deny: {conditions: {all: [{key: \""
            + key
            + "\", operator: "
            + operator
            + ", value: "
            + value
            + "}]}}}");
  }

  @Test
  void tellsAMissingFieldFromANullOne() {
    rule("Pod", UNPRIVILEGED)
        .admits(
            container(""),
            container("securityContext: {}"),
            container("securityContext: {privileged: false}"))
        .objectsTo(
            container("securityContext: null"),
            container("securityContext: {privileged: null}"),
            container("securityContext: {privileged: true}"));
  }

  @Test
  void coversEveryControllerThatAutogenDid() {
    String template =
        "{template: {spec: {containers: [{name: a, image: b, securityContext: {privileged: true}}]}}}";
    rule("Pod", UNPRIVILEGED)
        .objectsTo(
            "{apiVersion: v1, kind: ReplicationController, metadata: {name: a}, spec: "
                + template
                + "}",
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: " + template + "}",
            "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: "
                + template
                + "}}}")
        .admits(
            "{apiVersion: example.com/v1, kind: Job, metadata: {name: a}, spec: " + template + "}");
  }

  @Test
  void comparesQuantitiesByTheirAmount() {
    rule(
            "Pod",
            "validate: {pattern: {spec: {containers: [{resources: {limits: {memory: '128Mi-1Gi'}}}]}}}")
        .admits(
            container("resources: {limits: {memory: 1024Mi}}"),
            container("resources: {limits: {memory: 134217728}}"))
        .objectsTo(
            container("resources: {limits: {memory: 1025Mi}}"),
            container("resources: {limits: {}}"),
            container(""));
  }

  @Test
  void readsANumberThatIsWrittenAsText() {
    rule("ConfigMap", "validate: {pattern: {data: {replicas: '>=2 & <10'}}}")
        .admits(configMap("{replicas: '2'}"), configMap("{replicas: '9.5'}"))
        .objectsTo(configMap("{replicas: '10'}"), configMap("{replicas: many}"), configMap("{}"));
    denying("ConfigMap", "{{ request.object.data.n || '0' }}", "GreaterThan", "9")
        .admits(configMap("{'n': '9'}"), configMap("{'n': word}"), configMap("{}"))
        .objectsTo(configMap("{'n': '10'}"));
  }

  @Test
  void checksOnlyWhatAConditionalAnchorSelects() {
    rule(
            "Pod",
            "validate: {pattern: {spec: {containers: [{(image): '*:latest', imagePullPolicy: Always}]}}}")
        .admits(
            container(""),
            pod("{containers: [{name: a, image: 'a:latest', imagePullPolicy: Always}]}"))
        .objectsTo(pod("{containers: [{name: a, image: 'a:1'}, {name: b, image: 'a:latest'}]}"));
  }

  @Test
  void knowsGlobalExistenceAndNegationAnchors() {
    rule(
            "Pod",
            "validate: {pattern: {spec: {containers: [{<(image): 'corp.io/*'}], ^(imagePullSecrets): [{name: corp}], X(hostPID): 'null'}}}")
        .admits(
            container(""),
            pod(
                "{containers: [{name: a, image: corp.io/a}], imagePullSecrets: [{name: x}, {name: corp}]}"))
        .objectsTo(
            pod("{containers: [{name: a, image: corp.io/a}], imagePullSecrets: [{name: x}]}"),
            pod("{containers: [{name: a, image: corp.io/a}], hostPID: false}"));
  }

  @Test
  void takesAWildcardInTheResourceForOne() {
    String role =
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{verbs: [%s]}]}";
    denying("Role", "{{ request.object.rules[].verbs[] }}", "AnyIn", "[escalate, bind]")
        .admits(role.formatted("get"), role.formatted("'b.nd'"), role.formatted("'\\E.*\\Q'"))
        .objectsTo(role.formatted("bind"), role.formatted("'*'"), role.formatted("'b?nd'"));
  }

  @Test
  void readsACandidateThatIsNoTextAsTheClassicRuleDoes() {
    denying("ConfigMap", "{{ request.object.data.a }}", "AnyIn", "[[b, c], null, 0.0001]")
        .admits(configMap("{a: ''}"), configMap("{a: 'null'}"), configMap("{a: b}"))
        .objectsTo(configMap("{a: '[b c]'}"), configMap("{a: '0.0001'}"));
  }

  @Test
  void takesAFieldOfACustomKindForOneValueOrAList() {
    String widget =
        "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {mode: %s}}";
    denying("Widget", "{{ request.object.spec.mode || '' }}", "AnyIn", "[debug]")
        .admits(widget.formatted("quiet"), widget.formatted("[quiet]"))
        .objectsTo(widget.formatted("debug"), widget.formatted("[quiet, debug]"));
  }

  @Test
  void keepsAPreconditionThatCanFailFromTheApiServer() {
    String rule =
        "preconditions: {all: [{key: \"{{ request.object.data.a %s}}\", operator: Equals, value: b}]}\nvalidate: {pattern: {data: {c: d}}}";
    assertThat(rule("ConfigMap", rule.formatted("|| '' ")).text()).contains("matchConditions");
    assertThat(rule("ConfigMap", rule.formatted("")).objectsTo(configMap("{}")).text())
        .doesNotContain("matchConditions");
  }

  @Test
  void keepsAMissingKeyAnError() {
    Converted converted =
        denying("ConfigMap", "{{ request.object.data.mode }}", "Equals", "debug")
            .admits(configMap("{mode: quiet}"), configMap("null"));
    assertThat(converted.decide(configMap("{}")).problems())
        .extracting(RuleResult::status)
        .containsExactly(Status.ERROR);
  }

  @Test
  void goesOnGuardingDeletion() {
    Converted converted =
        denying("ConfigMap", "{{ request.object.data.keep || '' }}", "Equals", "'yes'");
    assertThat(converted.decide(Request.delete(tree(configMap("{keep: 'yes'}")))).problems())
        .hasSize(1);
    assertThat(rule("Pod", UNPRIVILEGED).text()).doesNotContain("DELETE");
  }

  @Test
  void namesTheElementThatFails() {
    Converted converted =
        rule(
            "Pod",
            """
            validate:
              message: "{{ element.name }} of {{ request.object.metadata.name }} isn't pinned"
              foreach:
              - list: request.object.spec.[initContainers, containers][]
                deny: {conditions: {all: [{key: "{{ contains(element.image, '@') }}", operator: Equals, value: false}]}}
            """);
    assertThat(
            converted
                .decide(
                    pod(
                        "{initContainers: null, containers: [{name: a, image: a@b}, {name: b, image: b}]}"))
                .problems())
        .extracting(RuleResult::message)
        .containsExactly("b of web isn't pinned");
  }

  @Test
  void readsConfigMapsAndTheApi() {
    rule(
            "ConfigMap",
            """
        context:
        - {name: allowed, configMap: {name: modes, namespace: ops}}
        - {name: pods, apiCall: {urlPath: "/api/v1/namespaces/{{ request.namespace }}/pods", jmesPath: "items | length(@)"}}
        validate:
          deny:
            conditions:
              any:
              - {key: "{{ request.object.data.mode || '' }}", operator: AnyNotIn, value: "{{ allowed.data.list }}"}
              - {key: "{{ pods }}", operator: GreaterThan, value: 1}
        """)
        .among(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: modes, namespace: ops}, data: {list: '[\"quiet\"]'}}\n---\n"
                + container(""))
        .admits(configMap("{mode: quiet}"))
        .objectsTo(configMap("{mode: loud}"))
        .among("")
        .objectsTo(configMap("{mode: quiet}"));
  }

  @Test
  void splitsARuleByItsActions() {
    Converted converted =
        rule(
            "ConfigMap",
            "validate: {failureAction: Audit, failureActionOverrides: [{action: Enforce, namespaces: ['sh*']}], pattern: {data: {a: b}}}");
    assertThat(converted.decide(configMap("{}")).allowed()).isFalse();
    assertThat(converted.decide(configMap("{}").replace("shop", "ops")).allowed()).isTrue();
    assertThat(converted.conversion.converted())
        .extracting(each -> each.at("/metadata/name").asText())
        .containsExactly("p-enforce", "p-audit");
    assertThat(converted.conversion.notes().keySet())
        .anyMatch(note -> note.contains("broke the rule before"));
  }

  @Test
  void matchesAndExcludesAsBefore() {
    Converted converted =
        rule(
                "",
                """
            match: {any: [{resources: {kinds: [ConfigMap], names: ['set*']}}, {resources: {kinds: [Secret], selector: {matchLabels: {'team*': '?*'}}}}]}
            exclude: {any: [{resources: {namespaces: [ops]}}, {subjects: [{kind: Group, name: admins}]}]}
            validate: {deny: {}}
            """)
            .objectsTo(
                configMap("{}"),
                "{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {teams: b}}}")
            .admits(
                configMap("{}").replace("settings", "other"),
                configMap("{}").replace("shop", "ops"),
                "{apiVersion: v1, kind: Secret, metadata: {name: settings}}");
    assertThat(
            converted
                .decide(
                    Request.create(tree(configMap("{}")))
                        .withUser(User.named("ann").withGroups(List.of("admins"))))
                .problems())
        .isEmpty();
  }

  @Test
  void carriesCelOverToControllers() {
    rule(
            "Pod",
            "validate: {cel: {variables: [{name: all, expression: object.spec.containers}], expressions: [{expression: \"variables.all.all(c, c.image != 'bad')\"}]}}")
        .admits(container(""))
        .objectsTo(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {containers: [{name: a, image: bad}]}}}}");
  }

  @Test
  void spellsPodSecurityOutWithItsExclusions() {
    rule(
            "Pod",
            """
        validate:
          podSecurity:
            level: baseline
            version: v1.30
            exclude: [{controlName: Capabilities, images: ['nginx:*'], restrictedField: 'spec.containers[*].securityContext.capabilities.add', values: [NET_ADMIN]}]
        """)
        .admits(container("securityContext: {capabilities: {add: [NET_ADMIN, KILL]}}"))
        .objectsTo(
            container("securityContext: {capabilities: {add: [NET_ADMIN, SYS_ADMIN]}}"),
            container("securityContext: {capabilities: {add: [NET_ADMIN]}}")
                .replace("nginx", "other"),
            container("ports: [{containerPort: 1, hostPort: 1}]"));
  }

  @Test
  void keepsTheAuthorsTextAsText() {
    rule("ConfigMap", "validate: {pattern: {data: {\"it's\": \"a'b\\\\c.(d)?\"}}}")
        .admits(configMap("{\"it's\": \"a'b\\\\c.(d)e\"}"))
        .objectsTo(configMap("{\"it's\": \"a'b\\\\cxde\"}"));
  }
}
