package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.testing.Samples;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GeneratedExceptionsTest extends Workspace {
  private static final String POLICIES =
      Samples.policy("team", "Pod, Service, ClusterRole", Samples.TEAM)
          + Samples.policy("workload-team", "Pod", Samples.TEAM)
          + Samples.policy(
              "pss", "Pod", "validate: {podSecurity: {level: restricted, version: latest}}")
          + """
          apiVersion: policies.kyverno.io/v1
          kind: ValidatingPolicy
          metadata: {name: never}
          spec:
            matchConstraints:
              resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
            validations: [{expression: "false"}]
          """;
  private static final String SPEC =
      "spec: {hostPID: true, securityContext: {runAsUser: 0}, containers: [{name: c, image: nginx, ports: [{containerPort: 1, hostPort: 1}]}, {name: d, image: 'busybox:1'}]}";
  private static final String RESOURCES =
      Samples.resource("Pod", "name: web, namespace: shop", SPEC)
          + Samples.resource("Service", "name: web, namespace: shop", "")
          + "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {}, "
          + SPEC
          + "}}}\n---\n"
          + "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'web:\"x\"'}}\n";

  private Run apply(String resources, Object... flags) {
    return Run.withInput(
        resources,
        Stream.concat(Stream.of("apply", file("p.yaml", POLICIES), "-r", "-"), Stream.of(flags))
            .toArray());
  }

  @Test
  void excuseExactlyTheFailuresThatTheyWereMadeFrom() {
    assertThat(apply(RESOURCES).out()).contains("fail: 9,");
    Run made = apply(RESOURCES, "--generate-exceptions");
    assertThat(made.exitCode()).isEqualTo(1);
    assertThat(Manifests.text(made.out()).read())
        .hasSize(9)
        .map(exception -> exception.tree().at("/metadata/name").asText())
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z0-9][a-z0-9-]*[a-z0-9]"))
        .contains("team-r-shop-web");
    Path exceptions = file("exceptions.yaml", made.out());
    assertThat(Run.of("lint", "--strict", exceptions).exitCode()).isZero();
    assertThat(apply(RESOURCES, "-e", exceptions).out()).contains("fail: 0, warn: 0, error: 0");
    assertThat(apply(RESOURCES.replace("web", "other"), "-e", exceptions).out())
        .contains("fail: 9,");
    assertThat(apply(RESOURCES.replace("shop", "other"), "-e", exceptions).out())
        .contains("fail: 5,");
    assertThat(
            apply(
                    RESOURCES.replace(
                        "image: nginx", "image: nginx, securityContext: {privileged: true}"),
                    "-e",
                    exceptions)
                .out())
        .contains("fail: 2,");
  }

  @Test
  void liveAsLongAsTheFlagSays() {
    assertThat(apply(RESOURCES, "--generate-exceptions").out())
        .contains("cleanup.kyverno.io/ttl: 720h0m0s");
    assertThat(apply(RESOURCES, "--generate-exceptions", "--generated-exception-ttl", "90m").out())
        .contains("ttl: 1h30m0s");
    assertThat(apply(RESOURCES, "--generate-exceptions", "--generated-exception-ttl", "0").out())
        .doesNotContain("ttl");
  }

  @Test
  void aNameThatWouldBeAWildcardGetsNone() {
    assertThat(apply(Samples.resource("Service", "name: '*'", ""), "--generate-exceptions").out())
        .isEqualTo("# no exception can excuse just default/Service/* from team/r\n");
  }
}
