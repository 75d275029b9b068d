package dev.pratique.internal.classic.validate.podsecurity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Fixtures;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSecurityRuleTest {
  private static final String HARDENED_POD =
      "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}\n";
  private static final String HARDENED =
      "allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}";

  private static RuleResult check(String standard, Object resource) {
    return Fixtures.result("validate: {podSecurity: {" + standard + "}}", resource);
  }

  private static JsonNode podWithContainer(String fields) {
    return Fixtures.pod("containers: [{name: app, image: app, " + fields + "}]");
  }

  private static List<String> paths(RuleResult result) {
    return result.violations().stream().map(Violation::path).toList();
  }

  private static String complaint(String reason, String fields) {
    String errors = fields.replace(" = ", " is forbidden, forbidden values found: ");
    return "(Forbidden reason: " + reason + ", field error list: [" + errors + "])";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          privileged: true                      | privileged                 | privileged = true
          capabilities: {add: [Z, KILL, A, Z]}  | non-default capabilities   | capabilities.add = [A Z]
          procMount: Unmasked                   | procMount                  | procMount = Unmasked
          appArmorProfile: {type: Unconfined}   | forbidden AppArmor profile | appArmorProfile.type = Unconfined
          seccompProfile: {type: Unconfined}    | seccompProfile             | seccompProfile.type = Unconfined
          seccompProfile: {}                    | seccompProfile             | seccompProfile.type: Forbidden
          seLinuxOptions: {type: spc_t}         | seLinuxOptions             | seLinuxOptions.type = spc_t
          seLinuxOptions: {role: admin}         | seLinuxOptions             | seLinuxOptions.role = admin
          windowsOptions: {hostProcess: true}   | hostProcess                | windowsOptions.hostProcess = true
          """)
  void baselineLimitsAContainer(String setting, String reason, String field) {
    assertThat(
            check("level: baseline", podWithContainer("securityContext: {" + setting + "}"))
                .message())
        .isEqualTo(
            "Validation rule 'r' failed. It violates PodSecurity \"baseline:\": "
                + complaint(reason, "spec.containers[0].securityContext." + field));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hostIPC: true                                        | host namespaces   | spec.hostIPC = true
          volumes: [{emptyDir: {}}, {hostPath: {path: /etc}}]  | hostPath volumes  | spec.volumes[1].hostPath = /etc
          securityContext: {sysctls: [{name: kernel.msgmax}]}  | forbidden sysctls | spec.securityContext.sysctls[0].name = kernel.msgmax
          initContainers: [{ports: [{}, {hostPort: 80}]}]      | hostPort          | spec.initContainers[0].ports[1].hostPort = 80
          containers: [{startupProbe: {tcpSocket: {host: a}}}] | probe or lifecycle host | ''
          ephemeralContainers: [{securityContext: {privileged: true}}] | privileged | spec.ephemeralContainers[0].securityContext.privileged = true
          """)
  void baselineLimitsThePod(String spec, String reason, String fields) {
    assertThat(check("level: baseline", Fixtures.pod(spec)).message())
        .endsWith("\": " + complaint(reason, fields));
  }

  @Test
  void restrictedAsksForSettingsAndReportsTheControls() {
    RuleResult result =
        check(
            "level: restricted, version: latest",
            podWithContainer("securityContext: {runAsUser: 0}"));

    String settings = "spec.containers[0].securityContext.";
    assertThat(result.message())
        .endsWith(
            "\"restricted:latest\": "
                + complaint(
                    "allowPrivilegeEscalation != false",
                    settings + "allowPrivilegeEscalation = nil")
                + complaint(
                    "unrestricted capabilities", settings + "capabilities.drop: Required value")
                + complaint("runAsNonRoot != true", settings + "runAsNonRoot: Required value")
                + complaint("runAsUser=0", settings + "runAsUser = 0")
                + complaint("seccompProfile", settings + "seccompProfile.type: Required value"));
    assertThat(result.properties())
        .contains(
            entry("standard", "restricted"),
            entry("version", "latest"),
            entry(
                "controls",
                "allowPrivilegeEscalation,capabilities_restricted,runAsNonRoot,runAsUser,seccompProfile_restricted"));
    assertThat(result.properties().get("controlsJSON"))
        .startsWith(
            "[{\"ID\":\"allowPrivilegeEscalation\",\"Name\":\"Privilege Escalation\",\"Images\":[\"docker.io/app:latest\"]}");
    assertThat(result.violations().get(0).reason())
        .isEqualTo("allowPrivilegeEscalation != false: the field is required");
  }

  @Test
  void restrictedAllowsOnlySomeVolumes() {
    String spec = HARDENED_POD + "containers: [{securityContext: {" + HARDENED + "}}]\nvolumes: ";

    assertThat(
            check("level: restricted", Fixtures.pod(spec + "[{secret: {}}, {image: {}}]")).status())
        .isEqualTo(Status.PASS);
    assertThat(paths(check("level: restricted", Fixtures.pod(spec + "[{nfs: {}}, {name: a}]"))))
        .containsExactly("/spec/volumes/0/nfs", "/spec/volumes/1/unknown");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          baseline   | 27 | securityContext: {sysctls: [{name: net.ipv4.ip_local_reserved_ports}]}
          baseline   | 29 | securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time}]}
          baseline   | 32 | securityContext: {sysctls: [{name: net.ipv4.tcp_rmem}]}
          baseline   | 31 | securityContext: {seLinuxOptions: {type: container_engine_t}}
          restricted | 25 | {os: {name: windows}, securityContext: {runAsNonRoot: true}, containers: [{name: a}]}
          """)
  void aVersionAllowsWhatTheOneBeforeDidNot(String level, int minor, String spec) {
    String standard = "level: " + level + ", version: v1.";

    assertThat(check(standard + (minor - 1), Fixtures.pod(spec)).status()).isEqualTo(Status.FAIL);
    assertThat(check(standard + minor, Fixtures.pod(spec)).status()).isEqualTo(Status.PASS);
  }

  @Test
  void readsTheTemplateOfACronJobWithItsAnnotations() {
    RuleResult result =
        check(
            "level: baseline",
            """
            apiVersion: batch/v1
            kind: CronJob
            metadata: {name: nightly}
            spec:
              jobTemplate:
                spec:
                  template:
                    metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/spec: unconfined}}
                    spec: {hostPID: true}
            """);

    assertThat(result.message())
        .contains(
            "kubernetes.io/spec] is forbidden", "[spec.jobTemplate.spec.template.spec.hostPID is");
    assertThat(paths(result))
        .containsExactly(
            "/spec/jobTemplate/spec/template/metadata/annotations/container.apparmor.security.beta.kubernetes.io~1spec",
            "/spec/jobTemplate/spec/template/spec/hostPID");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          images: ['*']                                                                       | ''
          images: ['gateway:*']                                                               | 1/ports/0
          images: [other]                                                                     | 0/ports/0 0/ports/1 1/ports/0
          images: ['*'], restrictedField: 'spec.containers[*].ports[*].hostPort', values: ['8*'] | 0/ports/0
          images: ['*'], restrictedField: 'spec.initContainers[*].ports[*].hostPort', values: ['*'] | 0/ports/0 0/ports/1 1/ports/0
          """)
  void anExclusionCoversOnlyItsImagesFieldAndValuesHoweverOftenItIsGiven(
      String scope, String left) {
    JsonNode pod =
        Fixtures.pod(
            """
            containers:
            - {name: a, image: "gateway:1", ports: [{hostPort: 22}, {hostPort: 80}]}
            - {name: b, image: app, ports: [{hostPort: 8080}]}
            """);
    String exclusion = "{controlName: Host Ports, " + scope + "}";

    RuleResult result =
        check("level: baseline, exclude: [" + exclusion + ", " + exclusion + "]", pod);

    assertThat(
            String.join(" ", paths(result))
                .replace("/spec/containers/", "")
                .replace("/hostPort", ""))
        .isEqualTo(left);
    assertThat(result.status()).isEqualTo(left.isEmpty() ? Status.PASS : Status.FAIL);
  }

  @Test
  void anExclusionWithoutImagesIsAboutThePodAndItsFirstContainer() {
    String container = "{securityContext: {" + HARDENED + "}}";
    JsonNode pod =
        Fixtures.pod(
            "securityContext: {runAsNonRoot: false, seccompProfile: {type: Localhost}}\ncontainers: [%s, %s]"
                .formatted(container, container));

    assertThat(
            paths(check("level: restricted, exclude: [{controlName: Running as Non-root}]", pod)))
        .hasSize(1);
  }

  @Test
  void excludingOneContainersSeccompProfileDoesNotHideThatAnotherHasNone() {
    JsonNode pod =
        Fixtures.pod(
            """
            securityContext: {runAsNonRoot: true}
            containers:
            - {name: a, image: debugger, securityContext: {%s, seccompProfile: {type: Unconfined}}}
            - {name: b, image: app, securityContext: {%s}}
            """
                .formatted(HARDENED, HARDENED));

    assertThat(
            paths(
                check(
                    "level: restricted, exclude: [{controlName: Seccomp, images: [debugger]}]",
                    pod)))
        .containsExactly("/spec/containers/1/securityContext/seccompProfile/type");
  }

  @Test
  void whatIsNoWellFormedPodIsAnError() {
    String prefix = "Error while getting new resource: ";

    assertThat(
            check("level: baseline", podWithContainer("securityContext: {privileged: 'true'}"))
                .message())
        .isEqualTo(
            prefix
                + "json: cannot unmarshal string into Go struct field SecurityContext.spec.containers.securityContext.privileged of type bool");
    assertThat(
            check("level: baseline", podWithContainer("env: [{name: PORT, value: 80}]")).message())
        .endsWith("number into Go struct field EnvVar.spec.containers.env.value of type string");
    assertThat(
            check("level: baseline", podWithContainer("resources: {limits: {cpu: much}}")).status())
        .isEqualTo(Status.ERROR);
    assertThat(
            check(
                    "level: baseline",
                    podWithContainer("resources: {limits: {cpu: 0.5, memory: 1Gi}}"))
                .status())
        .isEqualTo(Status.PASS);
    assertThat(check("level: baseline", Fixtures.pod("containers: {a: {}}")).status())
        .isEqualTo(Status.ERROR);
    assertThat(check("level: baseline", "{apiVersion: v1, kind: ConfigMap}").message())
        .isEqualTo(prefix + "could not find correct resource type");
  }

  @Test
  void aDeletionHasNoResult() {
    String policy = Fixtures.policy("Pod", "validate: {podSecurity: {level: baseline}}");

    assertThat(
            Fixtures.compile(policy)
                .evaluate(Request.delete(Fixtures.pod("hostPID: true")))
                .results())
        .isEmpty();
  }

  @Test
  void aControllerWhoseSpecIsNoMapIsAnError() {
    String deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: text}";
    assertThat(Fixtures.result("validate: {podSecurity: {level: baseline}}", deployment).status())
        .isEqualTo(Status.ERROR);
  }
}
