package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Deadline;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The controller in a JVM of its own, which can be stopped, killed and started again. */
final class Replica implements AutoCloseable {
  final int port;
  private final int healthPort = freePort();
  private final List<String> options;
  private final List<String> launcher = new ArrayList<>();
  private final List<String> jvmOptions =
      new ArrayList<>(List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"));
  private final Map<String, String> environment = new HashMap<>();
  private final Path log;
  private List<String> launch = List.of();

  private boolean isAsShipped;
  private Process process;

  Replica(int port, List<String> options) {
    this.port = port;
    this.options = options;
    try {
      this.log = Files.createTempFile("replica", ".log");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Holds the whole process, compiler and collector included, to one core. */
  Replica onOneCore() throws IOException {
    String taskset = Programs.find("taskset").toString();
    String allowed =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("Cpus_allowed_list"))
            .findFirst()
            .orElseThrow();
    launcher.addAll(List.of(taskset, "-c", allowed.replaceAll("\\D*(\\d+).*", "$1")));
    return this;
  }

  /** Warms up and uses both compilers, which tests otherwise do without to save time. */
  Replica asShipped() {
    isAsShipped = true;
    return this;
  }

  Replica withEnvironment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** Starts the JVM with these arguments, which name the class path and the main class. */
  Replica launchedBy(List<String> arguments) {
    launch = arguments;
    return this;
  }

  Replica withHeap(int mebibytes) {
    jvmOptions.add("-Xmx" + mebibytes + "m");
    return this;
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the size of the objects that survive a full collection. */
  long liveHeapBytes() {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (InputStream out =
        new ProcessBuilder(jcmd, String.valueOf(process.pid()), "GC.class_histogram")
            .start()
            .getInputStream()) {
      String histogram = new String(out.readAllBytes(), UTF_8).strip();
      return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Replica start() {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    if (launcher.isEmpty() && !isAsShipped) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    String jar = System.getProperty("pratique.controller.jar", "");
    command.addAll(
        !launch.isEmpty()
            ? launch
            : jar.isEmpty()
                ? List.of("-cp", System.getProperty("java.class.path"), Main.class.getName())
                : List.of("-jar", jar));
    command.addAll(
        List.of("--listen=127.0.0.1:" + port, "--health-listen=127.0.0.1:" + healthPort));
    command.addAll(options);
    if (!isAsShipped && launch.isEmpty()) {
      command.add("--warm-up-seconds=0");
    }
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      builder.environment().put("DOCKER_CONFIG", log + ".none");
      builder.environment().putAll(environment);
      process = builder.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  Replica awaitReady() {
    Deadline deadline = Deadline.after(Duration.ofMinutes(2));
    while (status("/readyz") != 200) {
      if (!process.isAlive() || deadline.isExpired()) {
        throw new AssertionError("the controller did not become ready\n" + log());
      }
      pause(100);
    }
    return this;
  }

  /** Returns the HTTP status of a probe with the shipped timeout; 0 if there is no answer. */
  int status(String path) {
    try {
      HttpURLConnection probe = probe(path);
      int status = probe.getResponseCode();
      probe.disconnect();
      return status;
    } catch (IOException e) {
      return 0;
    }
  }

  String metrics() {
    try (InputStream in = probe("/metrics").getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isLeader() {
    return metrics().contains("pratique_leader 1.0");
  }

  private HttpURLConnection probe(String path) throws IOException {
    URI url = URI.create("http://127.0.0.1:" + healthPort + path);
    HttpURLConnection probe = (HttpURLConnection) url.toURL().openConnection();
    probe.setConnectTimeout(5000);
    probe.setReadTimeout(5000);
    return probe;
  }

  /** Sends SIGTERM, and waits for the end. */
  void terminate() {
    process.destroy();
    process.onExit().orTimeout(2, TimeUnit.MINUTES).join();
  }

  /** Sends SIGKILL. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Override
  public void close() {
    kill();
    if (Boolean.getBoolean("pratique.showLogs")) {
      System.out.println(log());
    }
    log.toFile().delete();
  }
}
