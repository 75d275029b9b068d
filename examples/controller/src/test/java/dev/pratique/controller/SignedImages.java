package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import dev.pratique.testing.Programs;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A registry on loopback, with an image that cosign has signed and one that it has not. */
final class SignedImages implements AutoCloseable {
  final String host = "127.0.0.1:" + Replica.freePort();
  final String signed = host + "/signed:v1";
  final String unsigned = host + "/unsigned:v1";
  final String signedDigest;
  final String publicKey;
  private final Path folder;
  private final Process registry;

  SignedImages(Path folder) throws Exception {
    this.folder = folder;
    Stream.of("crane", "cosign").forEach(Programs::find);
    Files.writeString(
        folder.resolve("registry.yml"),
        "{version: 0.1, storage: {filesystem: {rootdirectory: '%s'}}, http: {addr: '%s'}}"
            .formatted(folder.resolve("data"), host));
    registry = program("docker-registry", "serve", "registry.yml").start();
    try {
      Deadline deadline = Deadline.after(Duration.ofSeconds(60));
      while (program("crane", "catalog", host).start().waitFor() != 0 && !deadline.isExpired()) {
        Replica.pause(100);
      }
      push(unsigned, 1024);
      String pinned = push(signed, 2048);
      signedDigest = pinned.substring(pinned.indexOf('@') + 1);
      run("cosign", "generate-key-pair");
      run(
          "cosign",
          "sign",
          "-y",
          "--use-signing-config=false",
          "--tlog-upload=false",
          "--new-bundle-format=false",
          "--key",
          "cosign.key",
          pinned);
      publicKey = Files.readString(folder.resolve("cosign.pub"));
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  /** Zeros are an empty tar file, and their number makes the digests differ. */
  private String push(String image, int zeros) throws Exception {
    try (OutputStream layer =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("layer.tgz")))) {
      layer.write(new byte[zeros]);
    }
    return run("crane", "append", "--oci-empty-base", "-f", "layer.tgz", "-t", image).strip();
  }

  private String run(String name, String... arguments) throws Exception {
    assertThat(program(name, arguments).start().waitFor())
        .as(Files.readString(folder.resolve(name + ".err")))
        .isZero();
    return Files.readString(folder.resolve(name + ".out"));
  }

  private ProcessBuilder program(String name, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(Programs.find(name).toString()), Stream.of(arguments))
                .toList());
    Stream.of("HOME", "DOCKER_CONFIG", "TUF_ROOT")
        .forEach(key -> builder.environment().put(key, folder.toString()));
    builder.environment().put("COSIGN_PASSWORD", "");
    return builder
        .directory(folder.toFile())
        .redirectOutput(folder.resolve(name + ".out").toFile())
        .redirectError(folder.resolve(name + ".err").toFile());
  }

  @Override
  public void close() {
    registry.destroyForcibly().onExit().join();
  }
}
