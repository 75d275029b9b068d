package dev.pratique.benchmarks;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Runs the same {@code apply} through several command lines in turn, and checks that their totals
 * agree. Arguments: a policy file, the number of resources, the number of rounds, and the commands.
 * Each ratio is the first command's time over that command's, as the median of the rounds.
 */
public final class Race {
  private Race() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = Integer.parseInt(arguments[2]);
    List<String> commands = Arrays.asList(arguments).subList(3, arguments.length);
    Path resources = Files.createTempFile("resources", ".yaml");
    Path report = Files.createTempFile("report", ".json");
    double[][] seconds = new double[commands.size()][rounds];
    Set<JsonNode> totals = new HashSet<>();
    try {
      SampleResources.write(resources, Integer.parseInt(arguments[1]));
      for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < commands.size(); i++) {
          seconds[i][round] = apply(commands.get(i), arguments[0], resources, report);
          totals.add(summary(report));
        }
      }
    } finally {
      Files.delete(resources);
      Files.delete(report);
    }
    if (totals.size() != 1) {
      throw new IllegalStateException("the totals differ: " + totals);
    }
    System.out.println(totals.iterator().next());
    for (int i = 0; i < commands.size(); i++) {
      double[] own = seconds[i];
      double[] ratios = new double[rounds];
      Arrays.setAll(ratios, round -> seconds[0][round] / own[round]);
      System.out.printf(
          Locale.ROOT,
          "%8.2f s %6.1f times as fast  %s%n",
          Quantiles.median().compute(own),
          Quantiles.median().compute(ratios),
          commands.get(i));
    }
  }

  private static double apply(String program, String policies, Path resources, Path report)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(Splitter.on(' ').splitToList(program));
    command.addAll(List.of("apply", policies, "--resource", resources.toString()));
    command.addAll(List.of("--policy-report", "--output-format", "json"));
    long start = System.nanoTime();
    new ProcessBuilder(command)
        .redirectOutput(report.toFile())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start()
        .waitFor();
    return (System.nanoTime() - start) / 1e9;
  }

  private static JsonNode summary(Path report) throws IOException {
    try (BufferedReader text = Files.newBufferedReader(report)) {
      // Kyverno prints mutated resources and other lines before its report.
      text.mark(2);
      while (text.read() != '{' || text.read() != '"') {
        text.reset();
        if (text.readLine() == null) {
          throw new IllegalStateException("a command printed no report");
        }
        text.mark(2);
      }
      text.reset();
      JsonParser json = Workloads.JACKSON.createParser(text);
      json.nextToken();
      while (json.nextValue() != JsonToken.END_OBJECT) {
        if ("summary".equals(json.currentName())) {
          return json.readValueAsTree();
        }
        json.skipChildren();
      }
      throw new IllegalStateException("a report has no summary");
    }
  }
}
