package dev.pratique.controller;

import dev.pratique.image.DockerConfig;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.tuf.TufRoots;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how images are reached, and whom their signatures are checked against. */
final class ImageOptions {
  @Option(
      names = "--allow-registry",
      paramLabel = "HOST",
      description = "A host on loopback, or a private one that a public registry redirects to.")
  List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--plain-http-registry",
      paramLabel = "HOST",
      description = "A registry that may do without TLS.")
  List<String> plainHosts = new ArrayList<>();

  @Option(
      names = "--registry-ca",
      paramLabel = "FILE",
      description = "Further authorities, in PEM, for registries, TUF and Rekor.")
  List<Path> authorities = new ArrayList<>();

  @Option(
      names = "--registry-mirror",
      paramLabel = "REGISTRY=MIRROR",
      description = "Reads from a mirror, as in docker.io=mirror.example/hub.")
  Map<String, String> mirrors = new LinkedHashMap<>();

  @Option(
      names = "--trusted-root",
      paramLabel = "FILE",
      description = "Sigstore's trusted_root.json, in place of the one from TUF.")
  @Nullable Path trustedRoot;

  @Option(
      names = "--tuf-mirror",
      paramLabel = "URL",
      description = "The TUF repository that Sigstore's trusted root comes from.")
  String tufMirror = TufRepository.PUBLIC_MIRROR;

  @Option(
      names = "--tuf-root",
      paramLabel = "FILE",
      description = "Its initial root.json. Without it: that of the public one.")
  @Nullable String tufRoot;

  @Option(
      names = "--tuf-cache",
      paramLabel = "DIR",
      description = "Where what came from TUF is kept for the next start.")
  Path tufCache = Path.of(System.getProperty("java.io.tmpdir"), "pratique-tuf");

  TufRoots tuf() {
    TufRoots.Builder tuf = TufRoots.builder().mirror(tufMirror).cacheFolder(tufCache);
    return (tufRoot == null ? tuf : tuf.root(tufRoot)).build();
  }

  ImageSettings settings(String namespace, TufRoots tuf) {
    // Whoever may create a Pod chooses the host that is contacted.
    HttpRegistry.Builder client =
        HttpRegistry.builder()
            .refuseLoopback()
            .allowPlainHttpOnLoopback()
            .proxyFrom(System.getenv());
    allowedHosts.forEach(client::allowAddress);
    plainHosts.forEach(client::allowPlainHttp);
    authorities.forEach(client::trust);
    ImageSettings.Builder images =
        ImageSettings.builder()
            .registry(client.build())
            .credentials(DockerConfig.fromEnvironment())
            .tuf(tuf)
            .secretsNamespace(namespace)
            .cache(Runtime.getRuntime().maxMemory() / 16, Duration.ofHours(1));
    mirrors.forEach(images::mirror);
    return (trustedRoot == null ? images : images.trustedRoot(trustedRoot)).build();
  }
}
