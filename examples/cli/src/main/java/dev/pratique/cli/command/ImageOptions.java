package dev.pratique.cli.command;

import dev.pratique.PolicyEngine;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.image.DockerConfig;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.tuf.TufRoots;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how images are reached, and whom their signatures are checked against. */
final class ImageOptions {
  @Option(
      names = "--registry",
      description = "Lets policies reach registries, Sigstore and key services, with your logins.")
  private boolean registry;

  @Option(
      names = "--registry-ca",
      paramLabel = "FILE",
      description = "Further certificate authorities for those, in PEM.")
  private List<String> authorities = new ArrayList<>();

  @Option(
      names = "--registry-mirror",
      paramLabel = "REGISTRY=MIRROR",
      description = "Reads from a mirror, as in docker.io=mirror.example/hub.")
  private Map<String, String> mirrors = new LinkedHashMap<>();

  @Option(
      names = "--allow-registry",
      paramLabel = "HOST",
      description = "A private host that a public registry may redirect to.")
  private List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--plain-http-registry",
      paramLabel = "HOST",
      description = "A registry that may do without TLS.")
  private List<String> plainHosts = new ArrayList<>();

  @Option(
      names = "--trusted-root",
      paramLabel = "FILE",
      description = "Sigstore's trusted_root.json, in place of the one from TUF.")
  private @Nullable String trustedRoot;

  @Option(
      names = "--tuf-mirror",
      paramLabel = "URL",
      description = "A TUF repository in place of Sigstore's public one.")
  private @Nullable String tufMirror;

  @Option(
      names = "--tuf-root",
      paramLabel = "FILE",
      description = "That repository's initial root.json.")
  private @Nullable String tufRoot;

  /** Returns the paths of all files that these flags name. */
  List<String> paths() {
    List<String> paths = new ArrayList<>(authorities);
    Stream.of(trustedRoot, tufRoot).filter(Objects::nonNull).forEach(paths::add);
    return paths;
  }

  void configure(PolicyEngine.Builder engine) {
    boolean hasNetworkFlags =
        tufMirror != null
            || tufRoot != null
            || authorities.size() + mirrors.size() + allowedHosts.size() + plainHosts.size() > 0;
    if (hasNetworkFlags && !registry) {
      throw new CommandException("the flags for registries and TUF need --registry");
    }
    if (registry || trustedRoot != null) {
      new Setup().configure(engine);
    }
  }

  /** Apart, so that a run without images loads none of their classes. */
  private final class Setup {
    void configure(PolicyEngine.Builder engine) {
      ImageSettings.Builder images = ImageSettings.builder();
      if (registry) {
        images.registry(client()).credentials(DockerConfig.fromEnvironment().withHelpers());
        use("--registry-mirror", mirrors, pairs -> pairs.forEach(images::mirror));
        TufRoots.Builder tuf = TufRoots.builder();
        use("--tuf-mirror", tufMirror, tuf::mirror);
        use("--tuf-root", tufRoot, tuf::root);
        images.tuf(tuf.build());
        engine.executor(Executors.newCachedThreadPool(Setup::daemon));
      }
      use("--trusted-root", trustedRoot, file -> images.trustedRoot(Inputs.path(file)));
      engine.extension(images.build());
    }

    private HttpRegistry client() {
      HttpRegistry.Builder client = HttpRegistry.builder().allowPlainHttpOnLoopback();
      use("--registry:", System.getenv(), client::proxyFrom);
      authorities.forEach(file -> use("--registry-ca", Inputs.path(file), client::trust));
      allowedHosts.forEach(client::allowAddress);
      plainHosts.forEach(client::allowPlainHttp);
      return client.build();
    }

    private static <T> void use(String flag, @Nullable T value, Consumer<T> setting) {
      try {
        if (value != null) {
          setting.accept(value);
        }
      } catch (IllegalArgumentException e) {
        throw new CommandException(flag + " " + e.getMessage());
      }
    }

    private static Thread daemon(Runnable task) {
      Thread thread = new Thread(task, "pratique-registry");
      thread.setDaemon(true);
      return thread;
    }
  }
}
