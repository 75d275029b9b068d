package dev.pratique.internal.classic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.source.InMemoryCluster;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An old violation excuses only itself, and an update that adds none stays admitted. */
class ExistingViolationsTest {
  private static Status update(String validation, String before, String after) {
    return status("Pod", validation, Request.update(Fixtures.pod(before), Fixtures.pod(after)));
  }

  private static Status status(String kind, String validation, Request request) {
    String rule =
        "validate: {failureAction: Enforce, %s}"
            .formatted(validation.replace("$", "request.object.spec."));
    return Fixtures.compile(Fixtures.policy(kind, rule))
        .evaluate(request)
        .results()
        .get(0)
        .status();
  }

  /** Each line is the spec before, the spec after, and the result. */
  private static Stream<DynamicTest> updates(String validation, String table) {
    return table
        .lines()
        .map(line -> line.split(" *# *", -1))
        .map(
            row ->
                DynamicTest.dynamicTest(
                    String.join(" -> ", row),
                    () ->
                        assertThat(update(validation, row[0], row[1]))
                            .isEqualTo(Status.valueOf(row[2]))));
  }

  @TestFactory
  Stream<DynamicTest> podSecurity() {
    return updates(
        "podSecurity: {level: baseline, version: latest}",
        """
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: a, image: new, ports: [{hostPort: 80}]}] # SKIP
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: b}, {name: a, ports: [{containerPort: 1}, {hostPort: 80}]}] # SKIP
        containers: [{name: a, ports: [{hostPort: 80}]}] # {hostPID: true, containers: [{name: a, ports: [{hostPort: 80}]}]} # FAIL
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: a, securityContext: {privileged: true}}] # FAIL
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: a, ports: [{hostPort: 22}]}] # FAIL
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: a}, {name: b, ports: [{hostPort: 80}]}] # FAIL
        {hostPID: true, hostIPC: true} # hostPID: true # SKIP
        volumes: [{name: v, hostPath: {path: /var/log}}] # volumes: [{name: v, hostPath: {path: /}}] # FAIL
        containers: [{name: a, securityContext: {capabilities: {add: [NET_RAW, SYS_TIME]}}}] # containers: [{name: a, securityContext: {capabilities: {add: [NET_RAW]}}}] # SKIP
        containers: [{name: a, securityContext: {capabilities: {add: [NET_RAW]}}}] # containers: [{name: a, securityContext: {capabilities: {add: [NET_RAW, SYS_ADMIN]}}}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> podSecurityMendedInPart() {
    return updates(
        "podSecurity: {level: restricted, version: latest}",
        """
        containers: [{name: a}] # containers: [{name: a, securityContext: {runAsNonRoot: true, capabilities: {drop: [NET_RAW]}}}] # SKIP
        containers: [{name: a}] # containers: [{name: a, securityContext: {seccompProfile: {type: Unconfined}}}] # FAIL
        containers: [{name: a}] # containers: [{name: a}, {name: b}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> pattern() {
    return updates(
        "pattern: {spec: {=(hostPID): false, containers: [{=(image): '!*:latest', =(args): ['!-x*'], limits: {cpu: '?*', disk: '?*', memory: '<=1Gi'}}]}}",
        """
        containers: [{name: a}] # containers: [{name: a, image: 'a:2'}] # SKIP
        containers: [{name: a}] # containers: [{name: a, limits: {cpu: 1}}] # SKIP
        containers: [{name: a}] # containers: [{name: b, limits: {cpu: 1}}, {name: a}] # FAIL
        containers: [{name: a}] # containers: [{name: b, limits: {cpu: 1, disk: 1, memory: 1Gi}}, {name: a}] # SKIP
        containers: [{name: a}] # {hostPID: true, containers: [{name: a}]} # FAIL
        containers: [{name: a}] # containers: [{name: a, image: 'a:latest'}] # FAIL
        containers: [{name: a}] # containers: [{name: a, limits: {memory: 9Gi}}] # FAIL
        containers: [{}] # containers: [{}, {}] # FAIL
        containers: [{name: a, image: 'a:latest'}] # containers: [{name: a, image: 'b:latest'}] # FAIL
        containers: [{name: a, limits: {memory: 4Gi}}] # containers: [{name: a, limits: {memory: 2048Mi}}] # SKIP
        containers: [{name: a, limits: {memory: 4Gi}}] # containers: [{name: a, limits: {memory: 5Gi}}] # FAIL
        containers: [{name: a, args: [-x1]}] # containers: [{name: a, args: [-v, -x1]}] # SKIP
        containers: [{name: a, args: [-x1]}] # containers: [{name: a, args: [-x1, -x2]}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> anyPattern() {
    return updates(
        "anyPattern: [{spec: {safe: true, containers: [{=(safe): true}]}}, {spec: {^(containers): [{name: guard}]}}]",
        """
        containers: [{name: a}] # containers: [{name: a, image: new}] # SKIP
        containers: [{name: a}] # containers: [{name: a, safe: false}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> deny() {
    return updates(
        """
        deny: {conditions: {all: [{key: '{{ request.operation }}', operator: NotEquals, value: DELETE}], any: [\
        {key: '{{ $ports || `[]` }}', operator: AnyNotIn, value: [80]},\
        {key: '*:latest', operator: AnyIn, value: '{{ $images || `[]` }}'},\
        {key: '{{ $size || `0` }}', operator: GreaterThan, value: 5},\
        {key: '{{ $hostPID || `false` }}', operator: Equals, value: true}]}}""",
        """
        ports: [22] # {ports: [80, 22], note: a} # SKIP
        ports: [22, 23] # ports: [23] # SKIP
        ports: [22] # ports: [22, 23] # FAIL
        ports: [22] # {ports: [22], hostPID: true} # FAIL
        ports: [22] # hostPID: true # FAIL
        images: ['a:latest'] # images: ['a:latest', 'b:1'] # SKIP
        images: ['a:latest'] # images: ['a:latest', 'b:latest'] # FAIL
        size: 9 # size: 7 # SKIP
        size: 9 # size: 10 # FAIL
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          $hostPID || $hostIPC # hostIPC: true # {hostIPC: true, hostPID: true} # FAIL
          $hostPID || $hostIPC # hostIPC: true # hostPID: true # FAIL
          $hostPID || $hostIPC # {hostIPC: true, hostPID: true} # {hostIPC: true, a: 1} # SKIP
          $hostPID || `true` # a: 1 # hostPID: true # SKIP
          !($safe && $signed) # safe: true # safe: false # FAIL
          !($safe && $signed) # a: 1 # safe: true # SKIP
          $all && contains($all, 'x') # all: [x] # all: [x, z] # SKIP
          $containers[].root | contains(@, `true`) # containers: [{root: true}] # containers: [{root: true}, {root: true}] # FAIL
          $containers[].root | contains(@, `true`) # containers: [{root: true}] # containers: [{root: false}, {root: true}] # SKIP
          !contains(['a', 'b'], $role) # role: c # role: admin # FAIL
          length($containers[?root]) > `0` # containers: [{root: true}] # containers: [{root: true}, {root: true}] # FAIL
          length($containers[?root]) >= `1` # containers: [{root: true}, {root: true}] # containers: [{root: true}, {}] # SKIP
          $role != 'a' # role: b # role: c # FAIL
          regex_match('latest', '{{ $image }}') == `true` # image: a-latest # image: b-latest # FAIL
          regex_match('latest', '{{ $image }}') == `true` # image: a-latest # {image: a-latest, a: 1} # SKIP
          contains(to_string(request.object), 'latest') # image: a-latest # {image: a-latest, a: b-latest} # FAIL
          contains(to_string(request.object), 'latest') # {image: a-latest, a: 1} # image: a-latest # SKIP
          contains(to_string($env), 'latest') # env: [a-latest] # {env: [a-latest], a: b-latest} # SKIP
          !contains($drop, 'ALL') # drop: [A] # drop: [A, B] # SKIP
          contains(keys($labels), 'root') # labels: {root: a} # labels: {root: a, b: c} # SKIP
          $labels && $labels.root == 'a' # labels: {root: a} # labels: {root: a, b: c} # SKIP
          $labels != null && $labels.root == 'a' # labels: {root: a} # labels: {root: a, b: c} # SKIP
          lookup($labels, 'root') == 'a' # labels: {root: a} # labels: {root: a, b: c} # SKIP
          length($volumes[?hostPath]) > `0` # volumes: [{name: v, hostPath: {path: /var}}] # volumes: [{name: v, hostPath: {path: /}}] # FAIL
          length($volumes[].hostPath) > `0` # volumes: [{name: v, hostPath: {path: /var}}] # volumes: [{name: v, hostPath: {path: /}}] # FAIL
          length($volumes[].hostPath) > `0` # volumes: [{name: v, hostPath: {path: /var}}] # volumes: [{name: w}, {name: v, a: 1, hostPath: {path: /var}}] # SKIP
          $all[].ports[].hostPort != `[]` # all: [{name: a, ports: [{hostPort: 80}]}] # all: [{name: a, ports: [{hostPort: 22}]}] # FAIL
          length($all[].image) > `1` # all: [{name: a, image: i}, {name: b, image: i}] # all: [{name: a, image: j}, {name: b, image: i}] # SKIP
          length($all[].user) > `0` && contains($all[].user.id, `0`) # all: [{name: a, user: {id: 0}}] # all: [{name: a, user: {id: 0, group: 1}}] # SKIP
          subtract($size, request.oldObject.spec.size || `0`) > `2` # size: 10 # size: 15 # FAIL
          $size != (request.oldObject.spec.size || `0`) # size: 5 # size: 3 # FAIL
          $hostPID || $size != (request.oldObject.spec.size || `0`) # {hostPID: true, size: 5} # {hostPID: true, size: 3} # FAIL
          $hostPID || $size != (request.oldObject.spec.size || `0`) # {hostPID: true, size: 5} # {hostPID: true, size: 5, a: 1} # SKIP
          length($all) > `0` && contains($all, 'x') # all: [x] # all: [x, z] # SKIP
          length($all) > `0` && $hostPID # {all: [x], hostPID: true} # {all: [x, z], hostPID: true} # FAIL
          length(items($labels, 'k', 'v')[?v == 'a']) > `0` # labels: {root: a} # labels: {root: a, b: c} # SKIP
          length(items($labels, 'k', 'v')[?v == 'a']) > `0` # labels: {root: a} # labels: {root: c, b: a} # FAIL
          max($sizes) > `5` # sizes: [9, 1] # sizes: [9, 8] # FAIL
          max($sizes) > `5` # sizes: [9, 1] # sizes: [7] # SKIP
          sum($sizes) > `5` # sizes: [9, 1] # sizes: [5, 5] # SKIP
          sum($sizes) > `5` # sizes: [9, 1] # sizes: [9, 2] # FAIL
          length($all) < `3` # all: [x] # all: [v, z] # SKIP
          length($all) < `3` # all: [x, z] # all: [x] # FAIL
          split($image, '/')[0] != 'good' # image: bad/a # image: bad/b # SKIP
          """)
  void aComputedBooleanIsJudgedByItsGrounds(
      String expression, String before, String after, Status expected) {
    String deny = "deny: {conditions: [{key: \"{{ %s }}\", operator: Equals, value: true}]}";

    assertThat(update(deny.formatted(expression), before, after)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"hostPID, FAIL", "harmless, SKIP"})
  void theGroundsOfAControllerLieInItsTemplate(String added, Status expected) {
    String deployment =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {hostIPC: true, %s: true}}}}";
    String deny =
        "deny: {conditions: [{key: '{{ $hostPID || $hostIPC }}', operator: Equals, value: true}]}";
    Request request = Request.update(deployment.formatted("other"), deployment.formatted(added));

    assertThat(status("Pod", deny, request)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          {value: 0} # length($containers[?root]) # GreaterThan # 0
          {value: 0} # $containers[?root].image | length(@) # NotEquals # 0
          {value: 0} # length($containers[].root || `[]`) # GreaterThanOrEquals # 1
          {value: 0} # length($containers[?root]) > `0` # Equals # true
          {value: 0} # length($containers[?root]) == `0` # Equals # false
          {value: 0} # $containers[].root | contains(@, `true`) # Equals # true
          {jmesPath: '$containers[?root]'} # length(v) # GreaterThan # 0
          {jmesPath: 'length($containers[?root])'} # v # GreaterThan # 0
          {jmesPath: 'length($containers[?root]) > `0`'} # v # Equals # true
          {value: '{{ contains($containers[].root, `true`) }}'} # v # NotEquals # false
          {value: '{{ $containers }}', jmesPath: 'length([?root]) >= `1`'} # v # Equals # true
          {jmesPath: 'request.operation && length($containers[?root]) > `0`'} # v # Equals # true
          {jmesPath: '!(request.userInfo.admin) && length($containers[?root])'} # v # GreaterThan # 0
          {jmesPath: '[request.oldObject, $containers[?root]] | [1] | length(@)'} # v # GreaterThan # 0
          {value: {roots: '{{ $containers[?root] }}'}} # length(v.roots) # GreaterThan # 0
          {jmesPath: '$containers[?root] | [0].root', default: false} # v # Equals # true
          {value: root} # length($containers[?{{ v }}]) # GreaterThan # 0
          {value: 0} # length($containers[?!root]) # NotEquals # '{{ length($containers) }}'
          {value: 0} # subtract(length($containers), length($containers[?!root])) # GreaterThan # 0
          {value: 0} # multiply(length($containers[?root]), `2`) # GreaterThan # 1
          {value: 0} # $containers[].root | [?@] | length(@) # GreaterThan # 0
          {value: 0} # $containers[].{r: root} | [?r].r | reverse(@) | length(@) # GreaterThan # 0
          {value: 0} # length(map(&root, $containers)[?@]) # GreaterThan # 0
          {value: 0} # $containers[?root] | [0].root # Equals # true
          {value: 0} # to_string(length($containers[?root]) > `0`) # Equals # 'true'
          {value: 0} # $containers[].root # AnyIn # [true]
          """)
  void aCountOrAContextVariableTellsContainersApart(
      String variable, String key, String operator, String value) {
    String rule =
        """
        context: [{name: v, variable: %s}]
        validate: {failureAction: Enforce, deny: {conditions: [{key: "{{ %s }}", operator: %s, value: %s}]}}
        """
            .formatted(variable, key, operator, value)
            .replace("$", "request.object.spec.");
    String a = "{name: a, image: i, root: true}";
    String b = "{name: b, image: i, root: true}";
    BiFunction<String, String, Status> update =
        (before, after) ->
            Fixtures.compile(Fixtures.policy("Pod", rule))
                .evaluate(
                    Request.update(
                        Fixtures.pod("containers: [" + before + "]"),
                        Fixtures.pod("containers: [" + after + "]")))
                .results()
                .get(0)
                .status();

    assertThat(update.apply(a + ", {name: b}", "{name: a}, " + b)).isEqualTo(Status.FAIL);
    assertThat(update.apply(a, a + ", " + b)).isEqualTo(Status.FAIL);
    assertThat(update.apply(a, "{name: b}, {name: a, image: j, root: true}"))
        .isEqualTo(Status.SKIP);
    assertThat(update.apply(a + ", " + b, "{name: a}, " + b)).isEqualTo(Status.SKIP);
  }

  @TestFactory
  Stream<DynamicTest> aCountAboveALimit() {
    return updates(
        "deny: {conditions: [{key: '{{ length($all[?root]) }}', operator: GreaterThan, value: '{{ $most || `1` }}'}]}",
        """
        all: [{name: a, root: true}, {name: b, root: true}] # all: [{name: a, root: true}, {name: c, root: true}] # FAIL
        all: [{name: a, root: true}, {name: b, root: true}] # all: [{name: b, root: true}, {name: c}, {name: a, root: true}] # SKIP
        all: [{root: true}, {root: true}, {root: true}] # all: [{root: true}, {root: true}] # SKIP
        {most: 2, all: [{root: true}, {root: true}, {root: true}]} # {most: 1, all: [{root: true}, {root: true}, {root: true}]} # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> aListThatCannotBeFollowed() {
    return updates(
        "deny: {conditions: [{key: '{{ @.$all[].root }}', operator: AnyIn, value: [true]}]}",
        """
        all: [{name: a, root: true}] # all: [{name: a}, {name: b, root: true}] # FAIL
        all: [{name: a, root: true}, {name: b, root: true}] # all: [{name: b, root: true}] # SKIP
        """);
  }

  @TestFactory
  Stream<DynamicTest> aGuardIsNoViolation() {
    return updates(
        """
        deny: {conditions: [{key: '{{ length($all) }}', operator: GreaterThan, value: 0},\
        {key: '{{ $all[].image }}', operator: AnyIn, value: ['*:latest']}]}""",
        """
        all: [{name: a, image: 'a:latest'}] # all: [{name: a, image: 'a:latest'}, {name: b, image: 'b:1'}] # SKIP
        all: [{name: a, image: 'a:latest'}] # all: [{name: a, image: 'a:1'}, {name: b, image: 'a:latest'}] # FAIL
        """);
  }

  @ParameterizedTest
  @CsvSource({"taken, SKIP", "also-taken, FAIL"})
  void whatASourceSaysIsJudgedByWhatItWasAsked(String host, Status expected) {
    String rule =
        """
        context: [{name: owner, configMap: {namespace: hosts, name: '{{ request.object.spec.host }}'}}]
        validate: {failureAction: Enforce, deny: {conditions: [{key: '{{ owner.data.taken }}', operator: Equals, value: 'yes'}]}}
        """;
    String stored =
        "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: hosts, name: %s}, data: {taken: 'yes'}}";
    InMemoryCluster cluster =
        InMemoryCluster.of(
            Manifests.text(stored.formatted("taken")),
            Manifests.text(stored.formatted("also-taken")));
    String deployment =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {host: %s, a: %d}}}}";

    assertThat(
            Fixtures.compile(
                    PolicyEngine.builder().resources(cluster).build(), Fixtures.policy("Pod", rule))
                .evaluate(
                    Request.update(deployment.formatted("taken", 1), deployment.formatted(host, 2)))
                .results())
        .extracting(RuleResult::status)
        .containsExactly(expected);
  }

  @TestFactory
  Stream<DynamicTest> anElementOfALoopBelongsToItsOwner() {
    return updates(
        "foreach: [{list: '$containers[].ports[]', pattern: {X(hostPort): 'null'}}]",
        """
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: b, ports: [{}]}, {name: a, ports: [{hostPort: 80}]}] # SKIP
        containers: [{name: a, ports: [{hostPort: 80}]}] # containers: [{name: a}, {name: b, ports: [{hostPort: 80}]}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> aLoopThatDeniesAllIsJudgedByItsFilter() {
    return updates(
        "foreach: [{list: '$volumes[?hostPath]', deny: {}}]",
        """
        volumes: [{name: v, hostPath: {path: /var}}] # volumes: [{name: w}, {name: v, hostPath: {path: /var}}] # SKIP
        volumes: [{name: v, hostPath: {path: /var}}] # volumes: [{name: v, hostPath: {path: /}}] # FAIL
        """);
  }

  @ParameterizedTest
  @CsvSource({
    // A context entry can be followed, but a name that the tree binds cannot.
    "entry, '{root: true, a: 1}', '{root: true, a: 2}', SKIP",
    "bound, '{root: true, a: 1}', '{root: true, a: 2}', FAIL",
    "bound, '{root: true, a: 1}', 'root: true', SKIP"
  })
  void whatCannotBeFollowedMayHaveReadAnything(
      String name, String before, String after, Status expected) {
    String rule =
        """
        context: [{name: entry, variable: {jmesPath: request.object.spec.root}}]
        validate: {failureAction: Enforce, assert: {object: {spec: {root->bound: true, (!$%s): true}}}}
        """
            .formatted(name);
    Request request = Request.update(Fixtures.pod(before), Fixtures.pod(after));

    assertThat(Fixtures.compile(Fixtures.policy("Pod", rule)).evaluate(request).results())
        .extracting(RuleResult::status)
        .containsExactly(expected);
  }

  @Test
  void theCostOfExcusingALoopGrowsWithItsList() {
    String rule =
        """
        context: [{name: guarded, variable: {jmesPath: "contains(request.object.spec.containers[].name, 'guard')"}}]
        validate:
          failureAction: Enforce
          foreach:
          - list: request.object.spec.containers
            deny: {conditions: [{key: '{{ element.root && !guarded }}', operator: Equals, value: true}]}
        """;
    JsonNode pod =
        Fixtures.pod(
            IntStream.range(0, 3_000)
                .mapToObj(i -> "{name: c" + i + ", root: true}")
                .collect(joining(",", "containers: [", "]")));

    assertThat(
            Fixtures.compile(Fixtures.policy("Pod", rule))
                .evaluate(Request.update(pod, pod))
                .results())
        .extracting(RuleResult::status)
        .containsExactly(Status.SKIP);
  }

  @TestFactory
  Stream<DynamicTest> anExpressionInAnAssertion() {
    return updates(
        "assert: {object: {spec: {(hostPID || hostIPC || `false`): false, '(length(all[?root]))': 0, '~.(all[].size)': {(@ > `5`): false}}}}",
        """
        {hostIPC: true, all: []} # {hostIPC: true, hostPID: true, all: []} # FAIL
        all: [{name: a, root: true}] # all: [{name: b}, {name: a, root: true}] # SKIP
        all: [{name: a, root: true}] # all: [{name: a}, {name: b, root: true}] # FAIL
        all: [{name: a, size: 9}] # all: [{name: b, size: 1}, {name: a, size: 9}] # SKIP
        all: [{name: a, size: 9}] # all: [{name: a, size: 1}, {name: b, size: 9}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> forEach() {
    return updates(
        """
        foreach: [\
        {list: $volumes, preconditions: {all: [{key: '{{ element.path }}', operator: NotEquals, value: /tmp}]}, deny: {}},\
        {list: '$containers[?root]', deny: {}},\
        {list: $containers, foreach: [{list: element.env, pattern: {name: '!DEBUG*'}}]}]""",
        """
        containers: [{name: a, root: true}] # containers: [{name: b}, {name: a, root: true, image: new}] # SKIP
        containers: [{name: a, root: true}] # containers: [{name: a, root: true}, {name: b, root: true}] # FAIL
        containers: [{name: a, root: true}] # containers: [{name: a, root: true, env: [{name: DEBUG}]}] # FAIL
        volumes: [{name: v, path: /var}] # volumes: [{name: v, path: /}] # FAIL
        volumes: [{name: v, path: /var}] # volumes: [{name: v, path: /var}, {name: unchecked}] # FAIL
        """);
  }

  @TestFactory
  Stream<DynamicTest> assertion() {
    return updates(
        "assert: {object: {spec: {(hostPID == `true`): false, ~.containers: {(root == `true`): false}}}}",
        """
        containers: [{name: a, root: true}] # containers: [{name: b}, {name: a, root: true}] # SKIP
        containers: [{name: a, root: true}] # containers: [{name: a, root: true}, {name: b, root: true}] # FAIL
        containers: [{name: a, root: true}] # {hostPID: true, containers: [{name: a, root: true}]} # FAIL
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          Pod/ephemeralcontainers # ephemeralcontainers # deny: {} # 4Gi # FAIL
          Pod/resize # resize # deny: {conditions: [{key: '{{ request.operation }}', operator: NotEquals, value: DELETE}]} # 4Gi # FAIL
          Pod/ephemeralcontainers # ephemeralcontainers # pattern: {metadata: {labels: {debug: allowed}}} # 4Gi # FAIL
          Pod/resize # resize # deny: {conditions: [{key: '{{ request.object.metadata.name }}', operator: Equals, value: web}]} # 2Gi # FAIL
          Pod # resize # pattern: {metadata: {labels: {team: '?*'}}} # 2Gi # SKIP
          Pod # resize # pattern: {spec: {memory: <=1Gi}} # 8Gi # FAIL
          Pod # resize # pattern: {spec: {memory: <=1Gi}} # 2Gi # SKIP
          Pod # resize # pattern: {spec: {memory: <=4Gi}} # 8Gi # FAIL
          * # ephemeralcontainers # pattern: {metadata: {name: web}} # 4Gi # PASS
          """)
  void aSubresourceIsExcusedOnlyForWhatTheObjectHad(
      String kind, String subresource, String validation, String memory, Status expected) {
    Request request =
        Request.update(Fixtures.pod("memory: 4Gi"), Fixtures.pod("memory: " + memory))
            .withSubresource("v1", "Pod", subresource);

    assertThat(status(kind, validation, request)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          pattern: {spec: {replicas: <=10}} # 15 # SKIP
          pattern: {spec: {replicas: <=10}} # 25 # FAIL
          deny: {conditions: [{key: '{{ $replicas }}', operator: GreaterThan, value: 10}]} # 15 # SKIP
          deny: {conditions: [{key: '{{ request.object.metadata.name }}', operator: Equals, value: web}]} # 15 # FAIL
          """)
  void aRuleForScalingExcusesOnlyTheReplicas(String validation, int replicas, Status expected) {
    String scale =
        "{apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}, spec: {replicas: %d}}";
    Request request =
        Request.update(scale.formatted(20), scale.formatted(replicas))
            .withSubresource("apps/v1", "Deployment", "scale");

    assertThat(status("Deployment/scale", validation, request)).isEqualTo(expected);
  }

  @TestFactory
  Stream<DynamicTest> aDenialThatReadsOnlyTheRequestIsJudgedByItsPreconditions() {
    return updates(
        """
        foreach: [{list: $volumes, preconditions: {all: [{key: '{{ element.path }}', operator: NotEquals, value: /tmp}]},\
        deny: {conditions: [{key: '{{ request.operation }}', operator: NotEquals, value: DELETE}]}}]""",
        """
        volumes: [{name: v, path: /var}] # volumes: [{name: v, path: /}] # FAIL
        volumes: [{name: v, path: /var}] # volumes: [{name: v, path: /var, a: 1}] # SKIP
        """);
  }

  @Test
  void anObjectThatShouldNotExistCanStillBeUpdated() {
    assertThat(update("deny: {}", "a: 1", "a: 2")).isEqualTo(Status.SKIP);
  }

  @Test
  void aRuleThatReadsTheOldObjectExcusesNothing() {
    String rule =
        "validate: {failureAction: Enforce, deny: {conditions: [{key: 'on {{ request.oldObject.spec.nodeName }}', operator: NotEquals, value: a}]}}";
    JsonNode pod = Fixtures.pod("nodeName: null");
    Decision decision =
        Fixtures.compile(Fixtures.policy("Pod", rule)).evaluate(Request.update(pod, pod));
    assertThat(decision.results()).extracting(RuleResult::status).containsExactly(Status.FAIL);
  }
}
