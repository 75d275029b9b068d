package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.pratique.Deadline;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.PolicyWatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Measures the controller's server over loopback HTTPS: evaluating a file of policies, with no
 * policies, and answering "allow" without even parsing the review. Arguments: the file, then
 * optionally the connections and the seconds of a round. Audit rules are switched to Enforce, so
 * that they run before the answer.
 */
public final class Throughput {
  // Many short rounds, so that a machine whose speed drifts treats every path alike.
  private static final int WARM_UP_ROUNDS = 20;
  private static final int ROUNDS = 31;
  private static final String VALIDATE = "/validate/fail";
  private static final JsonFactory JSON = new JsonFactory();

  private record Round(double perSecond, double p50Millis, double p99Millis) {}

  private Throughput() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("throughput");
    Path file =
        Files.writeString(
            folder.resolve("policies.yaml"),
            Files.readString(Path.of(arguments[0])).replace("Audit", "Enforce"));
    int connections = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 8;
    Duration length = Duration.ofSeconds(arguments.length > 2 ? Integer.parseInt(arguments[2]) : 1);

    Path emptyFolder = Files.createTempDirectory("throughput");
    PolicyWatcher policies = watch(folder);
    WebServer.Webhooks real = webhooks(policies);
    WebServer.Webhooks empty = webhooks(watch(emptyFolder));
    WebServer server =
        new WebServer(
            (path, timeout, body, refusal) ->
                switch (path) {
                  case "/allow" -> allow(body);
                  case "/empty" -> empty.answer(VALIDATE, timeout, body, refusal);
                  default -> real.answer(path, timeout, body, refusal);
                },
            policies::isLoaded,
            new Metrics(policies, new ResultCounts(1), () -> false),
            128,
            8 << 20);
    Identity identity = Identity.create(List.of("127.0.0.1"));
    server.start();
    server.present(identity);
    int port = server.listenWithTls(Options.address("127.0.0.1:0"));
    List<TlsClient> clients = new ArrayList<>();
    while (clients.size() < connections) {
      clients.add(new TlsClient(port, identity));
    }

    String review = review();
    byte[] privileged =
        TlsClient.request(
            "POST", VALIDATE, review.replace("\"privileged\":false", "\"privileged\":true"));
    if (!clients.get(0).send(privileged).body().contains("\"allowed\":false")) {
      throw new IllegalArgumentException("the policies admit a privileged Pod");
    }
    Map<String, List<Round>> rounds = new HashMap<>();
    for (int i = 0; i < WARM_UP_ROUNDS + ROUNDS; i++) {
      for (String path : List.of("/allow", "/empty", VALIDATE)) {
        Round round =
            round(clients, TlsClient.request("POST", path + "?timeout=10s", review), length);
        if (i >= WARM_UP_ROUNDS) {
          rounds.computeIfAbsent(path, unused -> new ArrayList<>()).add(round);
        }
      }
    }

    System.out.printf(
        Locale.ROOT,
        "%d policies, %d bytes a request, %d connections%n",
        policies.current().policies().size(),
        review.length(),
        connections);
    print("not parsing", rounds.get("/allow"), rounds.get(VALIDATE));
    print("no policies", rounds.get("/empty"), rounds.get(VALIDATE));
    print("evaluating", rounds.get(VALIDATE), rounds.get(VALIDATE));
    server.stop(Duration.ZERO);
    Files.delete(file);
    Files.delete(folder);
    Files.delete(emptyFolder);
  }

  private static PolicyWatcher watch(Path folder) throws InterruptedException {
    PolicyWatcher policies = PolicyWatcher.ofFolder(folder, PolicyEngine.create());
    if (!policies.awaitLoaded(Duration.ofMinutes(1)) || !policies.refused().isEmpty()) {
      throw new IllegalArgumentException("the policies do not load: " + policies.refused());
    }
    return policies;
  }

  private static WebServer.Webhooks webhooks(PolicyWatcher policies) {
    return WebServer.Webhooks.of(
        AdmissionEndpoint.builder(policies, Exclusions.forControllerIn("pratique")).build());
  }

  /** The least that a webhook can do: it reads the body, and parses it only up to the uid. */
  private static WebServer.Answer allow(byte[] body) {
    try (JsonParser parser = JSON.createParser(body)) {
      while (!"uid".equals(parser.currentName())) {
        requireNonNull(parser.nextToken());
      }
      String review =
          "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":\"AdmissionReview\",\"response\":{\"uid\":\""
              + parser.nextTextValue()
              + "\",\"allowed\":true}}";
      return new WebServer.Answer(ByteBuffer.wrap(review.getBytes(UTF_8)), "/allow", "allowed");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String review() {
    return Manifests.classpath("dev/pratique/controller/restricted-pod-review.yaml")
        .read()
        .get(0)
        .tree()
        .toString();
  }

  private static Round round(List<TlsClient> clients, byte[] request, Duration length)
      throws Exception {
    Deadline end = Deadline.after(length);
    List<Callable<long[]>> callers =
        clients.stream().<Callable<long[]>>map(client -> () -> call(client, request, end)).toList();
    ExecutorService threads = Executors.newFixedThreadPool(clients.size());
    LongStream.Builder all = LongStream.builder();
    for (Future<long[]> latencies : threads.invokeAll(callers)) {
      LongStream.of(latencies.get()).forEach(all);
    }
    threads.shutdown();
    long[] sorted = all.build().sorted().toArray();
    return new Round(
        sorted.length * 1000.0 / length.toMillis(),
        sorted[sorted.length / 2] / 1e6,
        sorted[sorted.length * 99 / 100] / 1e6);
  }

  private static long[] call(TlsClient client, byte[] request, Deadline end) throws IOException {
    LongStream.Builder latencies = LongStream.builder();
    while (!end.isExpired()) {
      long start = System.nanoTime();
      String answer = client.send(request).body();
      latencies.add(System.nanoTime() - start);
      if (!answer.contains("\"allowed\":true")) {
        throw new IllegalStateException(answer);
      }
    }
    return latencies.build().toArray();
  }

  /** Prints the round with the median throughput, and the median share that evaluating keeps. */
  private static void print(String name, List<Round> rounds, List<Round> evaluating) {
    List<Round> sorted = rounds.stream().sorted(Comparator.comparing(Round::perSecond)).toList();
    Round median = sorted.get(ROUNDS / 2);
    double[] kept =
        IntStream.range(0, ROUNDS)
            .mapToDouble(i -> evaluating.get(i).perSecond() / rounds.get(i).perSecond())
            .sorted()
            .toArray();
    System.out.printf(
        Locale.ROOT,
        "%-11s %6.0f requests/s (%.0f to %.0f)  p50 %.2f ms  p99 %.2f ms  evaluating keeps %.1f%%%n",
        name,
        median.perSecond(),
        sorted.get(0).perSecond(),
        sorted.get(ROUNDS - 1).perSecond(),
        median.p50Millis(),
        median.p99Millis(),
        100 * kept[ROUNDS / 2]);
  }
}
