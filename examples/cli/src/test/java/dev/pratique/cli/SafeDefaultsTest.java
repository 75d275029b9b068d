package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Limits;
import dev.pratique.cli.command.Commands;
import dev.pratique.cli.output.Terminal;
import dev.pratique.testing.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With no further flag, nothing is lost, and nothing passes unchecked. */
class SafeDefaultsTest extends Workspace {
  private static final String ENFORCED =
      LIMITS.replace("{message", "{failureAction: Enforce, message");
  private static final String GOLD =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: gold}
      spec:
        rules:
        - name: r
          match: {any: [{resources: {kinds: [Pod], namespaceSelector: {matchLabels: {tier: gold}}}}]}
          validate: {deny: {}}
      """;

  @Test
  void outputNeverReplacesAFileInAFolderOfInputs() {
    Path app = file("m/app.yaml", pod("a", "4Gi"));
    Run run = Run.of("apply", policy("p", LIMITS), "-r", app.getParent(), "-o", app);
    assertThat(run.err()).contains("--output would overwrite the input");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(app).hasContent(pod("a", "4Gi"));
  }

  @Test
  void aUsersFileThatIsNamedLikeOutputIsCheckedAndKept() {
    Path own = file("g/mine-generated.yaml", pod("a", "4Gi"));
    Run run = Run.of("apply", policy("p", LIMITS), "-r", own.getParent(), "-o", own.getParent());
    assertThat(run.out()).contains("fail: 1");
    assertThat(own).hasContent(pod("a", "4Gi"));
  }

  @Test
  void earlierOutputThatWasEditedIsAnInput() throws IOException {
    Path in = file("g/a.yaml", pod("a", "1Gi")).getParent();
    Path label = policy("label", LABEL);
    Run.of("apply", label, "-r", in, "-o", in);
    Path output = in.resolve("a-mutated.yaml");
    String edited = Files.readString(output).replace("1Gi", "9Gi");
    Files.writeString(output, edited);
    assertThat(Run.of("apply", label, "-r", in, "-o", in).exitCode()).isEqualTo(1);
    assertThat(output).hasContent(edited);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "---\n", "# Source: shop/templates/web.yaml\n---\n"})
  void emptyInputFails(String input) {
    assertThat(Run.withInput(input, "apply", policy("p", LIMITS), "-r", "-").exitCode())
        .isEqualTo(1);
    assertThat(
            Run.of("apply", policy("p", LIMITS), "-r", file("in/empty.yaml", input).getParent())
                .err())
        .contains("there is no resource to check");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "---\n# Source: shop/templates/web.yaml\n"})
  void anEmptyPipeFailsBesideOtherResources(String input) {
    Run run =
        Run.withInput(
            input, "apply", policy("p", LIMITS), "-r", "-", "-r", file("a.yaml", pod("a", "1Gi")));
    assertThat(run.err()).contains("the input is empty");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aNamespaceAmongTheResourcesGivesItsLabelsWhereverItStands() {
    String pod = Samples.pod("web", "");
    String namespace = Samples.resource("Namespace", "name: shop, labels: {tier: gold}", "");
    for (String input : List.of(pod + namespace, namespace + pod)) {
      Run run = Run.withInput(input, "apply", file("gold.yaml", GOLD), "-r", "-");
      assertThat(run.out()).contains("fail: 1");
      assertThat(run.err()).isEmpty();
    }
    assertThat(Run.withInput(pod, "apply", file("gold.yaml", GOLD), "-r", "-").err())
        .containsPattern("namespaceSelector.*not among the resources.*shop");
  }

  @Test
  void onlyAdmittedResourcesArePipedOnAndNoneGainsANamespace() {
    Run run =
        Run.withInput(
            pod("small", "1Gi") + pod("large", "4Gi"),
            "apply",
            policy("p", ENFORCED),
            policy("label", LABEL),
            "-r",
            "-",
            "--stdin",
            "--server-defaults");
    assertThat(run.out())
        .contains("small", "team: none")
        .doesNotContain("large", "namespace", "restartPolicy");
    assertThat(run.err()).contains("default/Pod/large is denied");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aCustomKindThatEndsInListIsCheckedAsItself() {
    Path policy = file("p.yaml", Samples.policy("p", "AllowList", "validate: {deny: {}}"));
    String list =
        "{apiVersion: acme.io/v1, kind: AllowList, metadata: {name: a, namespace: shop}, items: [{host: x}]}";
    assertThat(Run.withInput(list, "apply", policy, "-r", "-").out())
        .contains("shop/AllowList/a", "fail: 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 15_000})
  void aListGivesTheSameResultAtAnySize(int size) {
    String items =
        "apiVersion: v1\nitems:\n"
            + "- metadata:\n    name: web\n  spec:\n    containers:\n    - memory: 1Gi\n      name: c\n"
                .repeat(size);
    Path policy = policy("p", LIMITS);
    Run whole = Run.withInput(items + "kind: PodList\n", "apply", policy, "-r", "-");
    assertThat(whole.out()).contains("pass: " + size + ", fail: 0, warn: 0, error: 0");
    assertThat(whole.exitCode()).isZero();
    String cutOff = items.replace("- metadata:", "- apiVersion: v1\n  kind: Pod\n  metadata:");
    assertThat(Run.withInput(cutOff, "apply", policy, "-r", "-").exitCode()).isEqualTo(1);
    assertThat(
            Run.of(
                    "apply",
                    policy,
                    "-r",
                    file("in/cut.yaml", cutOff).getParent(),
                    "-r",
                    file("a.yaml", pod("a", "1Gi")))
                .exitCode())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "document-size, 2000, documentSize",
    "document-values, 500, documentValues",
    "depth, 12, depth",
    "alias-expansion, 100, aliasExpansion",
    "steps, 100, steps",
    "output-size, 100, outputSize"
  })
  void eachLimitHasAFlag(String flag, int value, String name) {
    Path policy =
        policy(
            "p",
            "validate: {cel: {expressions: [{expression: \"object.spec.list.map(n, string(n) + 'x').size() > 0\"}]}}");
    String pod =
        Samples.resource(
            "Pod",
            "name: a",
            "spec: {list: &l ["
                + "1, ".repeat(1000)
                + "], copy: *l, deep: "
                + "[".repeat(20)
                + "]".repeat(20)
                + "}");
    assertThat(Run.withInput(pod, "apply", policy, "-r", "-").exitCode()).isZero();
    Run run = Run.withInput(pod, "apply", policy, "-r", "-", "--limit-" + flag, value);
    assertThat(run.out() + run.err()).contains("(limit: " + name + ")");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply", "test", "lint", "explain", "review", "compare"})
  void everyCommandHasAFlagForEveryLimit(String command) {
    List<String> flags =
        Stream.of(Limits.class.getMethods())
            .map(Method::getName)
            .filter(name -> name.startsWith("with"))
            .map(
                name ->
                    "--limit"
                        + name.substring(4).replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
            .toList();
    assertThat(Run.of(command, "--help").out()).contains(flags);
  }

  @Test
  void saysWhenAResultHangsOnADefault() {
    Path policy = policy("p", "validate: {pattern: {spec: {restartPolicy: Always}}}");
    Run asWritten = Run.withInput(pod("a", "1Gi"), "apply", policy, "-r", "-");
    assertThat(asWritten.out()).contains("fail: 1");
    assertThat(asWritten.err()).contains("p/r gives pass", "--server-defaults");
    Run asCluster = Run.withInput(pod("a", "1Gi"), "apply", policy, "-r", "-", "--server-defaults");
    assertThat(asCluster.exitCode()).isZero();
    assertThat(asCluster.err()).isEmpty();
  }

  @Test
  void aNameCannotAddALineOrTurnTheText() {
    Run run =
        Run.withInput(
            pod("\"a\\npass: 9\\u202e\"", "4Gi"), "apply", policy("p", LIMITS), "-r", "-");
    assertThat(run.out())
        .contains("Pod/a pass: 9")
        .doesNotContain("\npass: 9", Character.toString(0x202e));
  }

  @Test
  void stopsWhenNobodyReadsTheOutput() {
    AtomicInteger writes = new AtomicInteger();
    OutputStream closed =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            writes.incrementAndGet();
            throw new IOException("Broken pipe");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Path pods = file("pods.yaml", pod("a", "1Gi").repeat(2000) + "late: fault");
    int exitCode =
        Commands.run(
            Terminal.of(InputStream.nullInputStream(), closed, err, false),
            "explain",
            policy("p", LIMITS).toString(),
            "-r",
            pods.toString());
    assertThat(err.toString(UTF_8).strip())
        .isEqualTo("error: standard output could not be written: Broken pipe");
    assertThat(writes).hasValue(1);
    assertThat(exitCode).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--values-file", "--userinfo", "--context-file"})
  void saysThatAFileOfCircumstancesIsEmpty(String flag) {
    Run run =
        Run.withInput(
            pod("a", "1Gi"), "apply", policy("p", LIMITS), "-r", "-", flag, file("empty.yaml", ""));
    assertThat(run.err()).contains("file is empty");
  }
}
