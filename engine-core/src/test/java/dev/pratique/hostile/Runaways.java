package dev.pratique.hostile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.AdmissionWebhook;
import dev.pratique.Compilation;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Input past a limit, given to the public API. Its main method prints a line for each. */
public final class Runaways {
  record Runaway(String name, String refusal, Callable<String> attempt) {}

  private static final Pattern REPEAT = Pattern.compile("«([^«»]*)»(\\d+)");
  private static final int LONGEST_LINE = 500;

  private static final String POD =
      """
      {"apiVersion": "v1", "kind": "Pod",
       "metadata": {"name": "web", "namespace": "shop", "labels": {«"k#": "v",»20000 "z": "v"}},
       "spec": {"containers": [«{"name": "c#", "image": "a:#"},»20000 {"name": "z", "image": "z"}]},
       "l": [«#,»20000 0], "s": [«"s#",»20000 "z"], "big": "«a»1000000", "json": "[«{},»300000{}]"}
      """;

  // The other limits have to end each run, however slow the machine is.
  private static final PolicyEngine ENGINE =
      PolicyEngine.builder().limits(Limits.defaults().withTimeout(Duration.ofMinutes(5))).build();

  private Runaways() {}

  public static void main(String[] arguments) throws Exception {
    for (Runaway runaway : all()) {
      String answer = runaway.attempt.call();
      System.out.println(
          answer.substring(Math.max(0, answer.length() - LONGEST_LINE)).replace('\n', ' '));
    }
  }

  static List<Runaway> all() throws IOException {
    List<Runaway> all = new ArrayList<>();
    for (String nested : List.of("«[»100000«]»100000", "«{\"a\":»100000 1«}»100000")) {
      addDocument(all, nested, "depth");
    }
    for (String tiny : List.of("{}", "{\"a\":{\"a\":{}}}")) {
      addDocument(
          all, "[«" + tiny + ",»" + 16_000_000 / (tiny.length() + 1) + " 1]", "documentValues");
    }
    addDocument(all, "{«\"#\":\"a\",»1200000 \"z\": 1}", "documentValues");
    addDocument(all, "\"«a»17000000\"", "documentSize");
    addYaml(all, "a:\n«- a: {}\n»1900000", "documentValues");

    addYaml(all, "a: [«&a# a,»1300000 a]", "documentValues");
    addYaml(all, "a0: &a0 [x, x]\n«a№: &a№ [*a#, *a#]\n»45", "aliasExpansion");
    all.add(new Runaway("a scalar of 300 MB", "(limit: documentSize)", Runaways::readHugeScalar));
    try (InputStream table = Runaways.class.getResourceAsStream("runaways.txt")) {
      new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .map(line -> line.split(" \\| ", 2))
          .forEach(row -> all.add(new Runaway(row[1], row[0], () -> decide(row[1]))));
    }
    return all;
  }

  private static void addDocument(List<Runaway> all, String value, String limit) {
    addYaml(all, "{\"a\": " + value + "}", limit);
    String review = "{\"request\": {\"uid\": \"1\", \"object\": " + value + "}}";
    all.add(new Runaway(review, "(limit: " + limit + ")", () -> admit(expand(review))));
  }

  private static void addYaml(List<Runaway> all, String text, String limit) {
    all.add(new Runaway(text, "(limit: " + limit + ")", () -> read(Manifests.text(expand(text)))));
  }

  private static String readHugeScalar() {
    byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
    List<InputStream> parts = new ArrayList<>();
    parts.add(new ByteArrayInputStream("a: ".getBytes(UTF_8)));
    while (parts.size() <= 300) {
      parts.add(new ByteArrayInputStream(megabyte));
    }
    return read(
        Manifests.stream("a.yaml", new SequenceInputStream(Collections.enumeration(parts))));
  }

  private static String read(Manifests manifests) {
    try {
      return manifests.read().size() + " documents were read";
    } catch (InvalidInputException e) {
      return e.getMessage();
    }
  }

  private static String admit(String review) throws Exception {
    PolicySet policies =
        ENGINE.compile(Manifests.text(policy("validate: {deny: {}}"))).orElseThrow();
    AdmissionWebhook webhook = AdmissionWebhook.builder(() -> policies).build();
    Deadline deadline = Deadline.after(Duration.ofMinutes(5));
    return new String(webhook.validate(review.getBytes(UTF_8), deadline).body(), UTF_8);
  }

  private static String decide(String rules) {
    Compilation compiled = ENGINE.compile(Manifests.text(policy(rules)));
    for (Diagnostic diagnostic : compiled.diagnostics()) {
      if (diagnostic.isError()) {
        return diagnostic.message();
      }
    }
    Decision decision =
        compiled
            .orElseThrow()
            .evaluate(
                Request.create(expand(POD)),
                EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values()));
    return decision.results().get(decision.results().size() - 1).message();
  }

  private static String policy(String row) {
    String fields =
        row.startsWith("{{")
            ? "validate: {deny: {conditions: [{key: \"" + row + "\", operator: Equals, value: a}]}}"
            : row;
    String rules =
        row.startsWith("[")
            ? row
            : "[{name: r, match: {resources: {kinds: [Pod]}}, " + fields + "}]";
    return "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {background: false, rules: %s}}"
        .formatted(expand(rules).replace("$o", "request.object"));
  }

  private static String expand(String text) {
    StringBuilder expanded = new StringBuilder();
    int from = 0;
    for (Matcher repeat = REPEAT.matcher(text); repeat.find(); from = repeat.end()) {
      expanded.append(text, from, repeat.start());
      String part = repeat.group(1);
      int times = Integer.parseInt(repeat.group(2));
      if (part.contains("#")) {
        for (int i = 0; i < times; i++) {
          expanded.append(
              part.replace("#", Integer.toString(i)).replace("№", Integer.toString(i + 1)));
        }
      } else {
        expanded.append(part.repeat(times));
      }
    }
    return from == 0 ? text : expand(expanded.append(text, from, text.length()).toString());
  }
}
