package dev.pratique.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs docker-registry on the loopback interface, and cosign, crane and oras against it. */
public final class RealRegistry implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("listening on (127\\.0\\.0\\.1:\\d+)");

  public final Path folder;
  public final String host;
  private final Process server;

  /** A locked one lets in only {@code robot} with {@code s3cret}, and the tools are logged in. */
  public RealRegistry(Path folder, boolean isLocked) throws Exception {
    this.folder = Files.createDirectories(folder);
    Stream.of("cosign", "crane", "oras").forEach(Programs::find);
    String auth = "";
    if (isLocked) {
      write("htpasswd", "robot:$2b$04$......................xqyU90o/5RaMtYejr7HCMMNTcGO9ddy");
      auth = "auth: {htpasswd: {realm: test, path: htpasswd}}\n";
    }
    write(
        "registry.yml",
        "version: 0.1\nstorage: {filesystem: {rootdirectory: data}}\nhttp: {addr: \"127.0.0.1:0\"}\n"
            + auth);
    server =
        process("registry.log", "docker-registry", "serve", "registry.yml")
            .redirectErrorStream(true)
            .start();
    try {
      host = awaitAddress();
      if (isLocked) {
        run("crane auth login " + host + " -u robot -p s3cret");
      }
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  /** Pushes an image with one YAML file as {@code NAME:v1}, and returns its name by digest. */
  public String push(String name) throws Exception {
    write("content.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}");
    run("tar cf layer.tar content.yaml");
    return run("crane append --oci-empty-base -f layer.tar -t " + tag(name));
  }

  public String tag(String name) {
    return host + "/" + name + ":v1";
  }

  /**
   * Runs {@code cosign sign} or {@code attest} with the flags that keep it from public services.
   */
  public void cosign(String command, boolean bundle, String arguments, String... environment)
      throws Exception {
    run(
        "cosign "
            + command
            + " -y --use-signing-config=false --tlog-upload=false --new-bundle-format="
            + bundle
            + " "
            + arguments,
        environment);
  }

  /** Gives cosign a key, as {@code NAME.key} and {@code NAME.pub}. */
  public void importKey(String name, KeyPair keys) throws Exception {
    String der = Base64.getMimeEncoder().encodeToString(keys.getPrivate().getEncoded());
    write(name + ".pem", "-----BEGIN PRIVATE KEY-----\n" + der + "\n-----END PRIVATE KEY-----\n");
    run("cosign import-key-pair -y --key " + name + ".pem --output-key-prefix " + name);
  }

  /** Runs a command whose arguments hold no spaces; the environment is names and values in turn. */
  public String run(String command, String... environment) throws Exception {
    ProcessBuilder builder =
        process("stdout", command.split(" ", -1)).redirectError(folder.resolve("stderr").toFile());
    for (int i = 0; i < environment.length; i += 2) {
      builder.environment().put(environment[i], environment[i + 1]);
    }
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0)
          .as("%s: %s", command, read("stderr"))
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    return read("stdout").strip();
  }

  public void write(String file, String content) throws IOException {
    Files.writeString(folder.resolve(file), content);
  }

  public String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }

  private ProcessBuilder process(String output, String... command) {
    command[0] = Programs.find(command[0]).toString();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve(output).toFile());
    Stream.of("HOME", "DOCKER_CONFIG", "TUF_ROOT")
        .forEach(name -> builder.environment().put(name, folder.toString()));
    builder.environment().put("COSIGN_PASSWORD", "");
    return builder;
  }

  private String awaitAddress() throws Exception {
    for (Instant deadline = Instant.now().plusSeconds(60);
        server.isAlive() && Instant.now().isBefore(deadline);
        Thread.sleep(20)) {
      Matcher address = LISTENING.matcher(read("registry.log"));
      if (address.find()) {
        return address.group(1);
      }
    }
    throw new AssertionError("the registry did not start: " + read("registry.log"));
  }
}
