package dev.pratique.convert;

import static dev.pratique.convert.Converted.configMap;
import static dev.pratique.convert.Converted.container;
import static dev.pratique.convert.Converted.pod;
import static dev.pratique.convert.Converted.rule;
import static dev.pratique.convert.Converted.ruleText;
import static dev.pratique.convert.Converted.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import org.junit.jupiter.api.Test;

class MutateTest {
  @Test
  void writesAPlainMergeAsAnApplyConfiguration() {
    Converted converted =
        rule(
            "ConfigMap",
            "mutate: {patchStrategicMerge: {metadata: {labels: {a/b: '{{ request.object.metadata.name }}'}}}}");
    converted.patches(configMap("{}"), "/metadata/labels", "{a/b: settings}");
    assertThat(converted.text())
        .contains("Object{metadata: Object.metadata{labels: {'a/b': object.metadata.name}}}");
  }

  @Test
  void addsOnlyWhatIsAbsentAndCreatesParents() {
    rule(
            "Pod",
            "mutate: {patchStrategicMerge: {spec: {securityContext: {+(runAsUser): 1000, +(fsGroup): 2000}}}}")
        .patches(container(""), "/spec/securityContext", "{runAsUser: 1000, fsGroup: 2000}")
        .patches(
            pod("{containers: [], securityContext: {runAsUser: 5}}"),
            "/spec/securityContext",
            "{runAsUser: 5, fsGroup: 2000}")
        .patches(
            "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {template: {spec: {}}}}}}",
            "/spec/jobTemplate/spec/template/spec/securityContext/fsGroup",
            "2000");
  }

  @Test
  void keepsTheOrderThatAMergeGives() {
    rule(
            "Pod",
            "mutate: {patchStrategicMerge: {spec: {containers: [{(image): '*:latest', imagePullPolicy: Always}]}}}")
        .patches(
            pod("{containers: [{name: a, image: 'a:1'}, {name: b, image: 'b:latest'}]}"),
            "/spec/containers",
            "[{name: b, image: 'b:latest', imagePullPolicy: Always}, {name: a, image: 'a:1'}]");
    rule(
            "Pod",
            "mutate: {patchStrategicMerge: {spec: {containers: [{(name): '*', env: [{name: A, value: '1'}, {name: B, value: '2'}]}]}}}")
        .patches(
            container("env: [{name: C}, {name: B, value: old}]"),
            "/spec/containers/0/env",
            "[{name: A, value: '1'}, {name: B, value: '2'}, {name: C}]");
  }

  @Test
  void createsWhatAJsonPatchDid() {
    rule(
            "Pod",
            "mutate: {patchesJson6902: '[{op: add, path: /spec/tolerations/-, value: {key: a}}, {op: remove, path: /spec/priority}]'}")
        .patches(container(""), "/spec/tolerations", "[{key: a}]")
        .patches(
            pod("{priority: 1, tolerations: [{key: b}]}"),
            "/spec",
            "{tolerations: [{key: b}, {key: a}]}");
  }

  @Test
  void loopsOverContainers() {
    rule(
            "Pod",
            """
        mutate:
          foreach:
          - list: request.object.spec.containers
            patchStrategicMerge:
              spec: {containers: [{name: "{{ element.name }}", image: 'mirror.io/{{ images.containers."{{element.name}}".path }}:{{ images.containers."{{element.name}}".tag }}'}]}
        """)
        .patches(
            pod(
                "{containers: [{name: a, image: nginx}, {name: b, image: 'localhost:5000/x/y:2'}]}"),
            "/spec/containers",
            "[{name: a, image: 'mirror.io/nginx:latest'}, {name: b, image: 'mirror.io/x/y:2'}]");
  }

  @Test
  void keepsMutationsThatDependOnEachOtherInOnePolicy() {
    Converted converted =
        Converted.documents(
            Converted.policy(
                ruleText("first", "ConfigMap", "mutate: {patchStrategicMerge: {data: {+(a): one}}}")
                    + ruleText(
                        "second",
                        "ConfigMap",
                        "preconditions: {all: [{key: \"{{ request.object.data.a || '' }}\", operator: Equals, value: one}]}\nmutate: {patchStrategicMerge: {data: {b: two}}}")));
    converted
        .patches(configMap("{}"), "/data", "{a: one, b: two}")
        .patches(configMap("{a: other}"), "/data", "{a: other}");
    assertThat(converted.conversion.converted()).hasSize(1);
  }

  @Test
  void patchesTargets() {
    Decision decision =
        rule(
                "ConfigMap",
                """
            mutate:
              targets: [{apiVersion: v1, kind: Pod, namespace: "{{ request.object.metadata.namespace }}", name: 'w*'}]
              patchStrategicMerge: {metadata: {annotations: {seen: "{{ request.object.metadata.name }} by {{ target.metadata.name }}"}}}
            """)
            .among(container("") + "\n---\n" + container("").replace("web", "db"))
            .decide(configMap("{}"));
    assertThat(Converted.written(decision))
        .extracting(each -> each.at("/metadata/annotations"))
        .containsExactly(tree("{seen: settings by web}"));
  }
}
