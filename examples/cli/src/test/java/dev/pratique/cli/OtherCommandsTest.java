package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Request;
import dev.pratique.cli.output.Progress;
import dev.pratique.cli.output.Terminal;
import dev.pratique.testing.Corpus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OtherCommandsTest extends Workspace {
  private static final String REVIEW =
      """
      apiVersion: admission.k8s.io/v1
      kind: AdmissionReview
      request:
        uid: u-1
        operation: CREATE
        kind: {group: "", version: v1, kind: Pod}
        resource: {group: "", version: v1, resource: pods}
        namespace: shop
        object: {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop}}
      """;
  private static final String TEAM =
      "validate: {failureAction: Enforce, pattern: {metadata: {labels: {team: '?*'}}}}";

  @Test
  void lints() {
    Run good = Run.of("lint", "--strict", policy("good", LABEL), policy("other", LABEL));
    assertThat(good.out()).isEqualTo("policies: 2, errors: 0, warnings: 0\n");
    assertThat(good.err())
        .hasLineCount(1)
        .startsWith("note: ClusterPolicy (kyverno.io) is deprecated")
        .contains("`pratique convert`");
    assertThat(good.exitCode()).isZero();
    policy("bad", LIMITS + "\nprecondition: {}");
    Run run = Run.of("lint", folder);
    assertThat(relative(run.err())).startsWith("bad.yaml:10:5 error[unknown-field]");
    assertThat(run.out()).startsWith("policies: 3, errors: 1");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(Run.withInput("# empty", "lint", "-").err()).contains("there is no policy");
  }

  @Test
  void lintPointsAtAFieldThatTheKindLacks() {
    Path policy = policy("typo", "validate:\n  pattern:\n    spec: {=(hostNetwrk): false}");
    Run run = Run.of("lint", "--strict", policy);
    assertThat(relative(run.err()))
        .startsWith(
            """
            typo.yaml:11:16 warning[unknown-field] `hostNetwrk` is not a field of `spec` (help: try `hostNetwork`)
               11 |         spec: {=(hostNetwrk): false}
                  |                ^
            """);
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void testWarnsOfAMisspeltFieldInAFixture() {
    policy("host", "validate: {pattern: {spec: {=(hostPID): false}}}");
    file("pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostPid: true}}");
    file(
        "kyverno-test.yaml",
        """
        apiVersion: cli.kyverno.io/v1alpha1
        kind: Test
        metadata: {name: t}
        policies: [host.yaml]
        resources: [pod.yaml]
        results: [{policy: host, rule: r, kind: Pod, resources: [a], result: pass}]
        """);
    Run run = Run.of("test", folder);
    assertThat(relative(run.err())).contains("pod.yaml:1:57 warning[unknown-field] `hostPid`", "^");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void reviewsBothPhasesOrOne() {
    policy("label", LABEL);
    policy("team", TEAM);
    JsonNode both =
        Run.withInput(REVIEW, "review", folder, "--request", "-").json().get("response");
    assertThat(both.get("uid").asText()).isEqualTo("u-1");
    assertThat(both.get("allowed").asBoolean()).isTrue();
    assertThat(both.has("patch")).isTrue();
    Run denied =
        Run.withInput(
            Request.payload(REVIEW).resource().toString(),
            "review",
            folder,
            "--request",
            "-",
            "--phase",
            "validate");
    assertThat(denied.json().at("/response/allowed").asBoolean(true)).isFalse();
    assertThat(denied.exitCode()).isZero();
    Run unanswered = Run.withInput("{}", "review", folder, "--request", "-");
    assertThat(unanswered.err()).startsWith("error: -: ").contains("uid");
    assertThat(unanswered.exitCode()).isEqualTo(1);
  }

  @Test
  void answersEveryRecordedRequest() throws IOException {
    try (Stream<Path> files = Files.walk(Corpus.path("admission-reviews"))) {
      List<Path> reviews = files.filter(file -> file.toString().endsWith(".json")).toList();
      assertThat(reviews).isNotEmpty();
      for (Path review : reviews) {
        Run run =
            Run.of("review", policy("label", LABEL), policy("limits", LIMITS), "--request", review);
        assertThat(run.json().at("/response/uid"))
            .as("%s", review)
            .isEqualTo(Run.JSON.readTree(review.toFile()).at("/request/uid"));
        assertThat(run.exitCode()).isZero();
      }
    }
  }

  @Test
  void explains() {
    policy("label", LABEL);
    policy("team", TEAM);
    Run all = Run.withInput(pod("a", "1Gi"), "explain", folder, "-r", "-");
    assertThat(all.out())
        .startsWith("<stdin>:1:1 CREATE default/Pod/a\n")
        .contains("label", "/metadata/labels")
        .endsWith("=> allowed\n\n");
    Run one = Run.withInput(REVIEW, "explain", folder, "--request", "-", "--policy", "team");
    assertThat(one.out()).contains("shop/Pod/a").endsWith("=> denied\n\n");
    assertThat(one.exitCode()).isZero();
    assertThat(Run.of("explain", folder, "-r", "-", "--policy", "other").err())
        .contains("no policy named `other`");
  }

  @Test
  void queries() {
    String document = "{b: [1.5, {}], a: text}";
    assertThat(Run.withInput(document, "jp", "query", "@").out())
        .isEqualTo("# @\n{\n  \"a\": \"text\",\n  \"b\": [\n    1.5,\n    {}\n  ]\n}\n");
    assertThat(
            Run.withInput(document, "jp", "query", "-cu", "to_upper(a)", "-q", file("q", "b\n"))
                .out())
        .isEqualTo("# to_upper(a)\nTEXT\n# b\n[1.5,{}]\n");
    assertThat(Run.withInput("a", "jp", "query", "-i", file("in.yaml", document)).out())
        .isEqualTo("# a\n\"text\"\n");
    assertThat(Run.withInput("{kind: List, items: [1, 2]}", "jp", "query", "length(items)").out())
        .endsWith("\n2\n");
    Run broken = Run.withInput(document, "jp", "query", "a[");
    assertThat(broken.err()).startsWith("error: `a[` cannot be evaluated");
    assertThat(broken.exitCode()).isEqualTo(1);
  }

  @Test
  void describesFunctionsAsTheEngineHasThem() {
    List<String> signatures =
        Run.of("jp", "function").out().lines().filter(line -> line.contains("Signature")).toList();
    assertThat(signatures).hasSize(51);
    for (String signature : signatures) {
      String call =
          signature.replaceAll(".*: |(?<=\\)).*", "").replaceAll("(?<=[( ])[a-z|]+", "`null`");
      assertThat(Run.withInput("{}", "jp", "query", call).err())
          .doesNotContain("unknown function", "number of args", "Syntax");
    }
    assertThat(Run.of("jp", "function", "nope").exitCode()).isEqualTo(1);
  }

  @Test
  void helps() {
    assertThat(Run.of("--help").out()).contains("apply", "review", "jp");
    assertThat(Run.of("apply", "--help").out())
        .contains("--policy-report")
        .doesNotContain("--remove-color");
    assertThat(Run.of("jp", "query", "-h").out()).contains("--unquoted");
    assertThat(Run.of("version").out()).startsWith("Pratique ");
    assertThat(Run.of("aply").err()).contains("apply");
    assertThat(Run.of().exitCode()).isEqualTo(1);
  }

  @Test
  void showsProgressOnlyOnATerminalAndAfterASecond() {
    for (boolean isInteractive : List.of(true, false)) {
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      AtomicLong now = new AtomicLong();
      Progress progress =
          new Progress(
              Terminal.of(
                  InputStream.nullInputStream(), new ByteArrayOutputStream(), err, isInteractive),
              now::get);
      progress.advance();
      now.set(1_500_000_000);
      progress.advance();
      progress.hide();
      assertThat(err.toString(UTF_8))
          .isEqualTo(isInteractive ? "\r\033[Kchecked 2 resources\r\r\033[K" : "");
    }
  }
}
