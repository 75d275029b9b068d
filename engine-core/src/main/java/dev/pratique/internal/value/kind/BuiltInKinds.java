package dev.pratique.internal.value.kind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pratique.spi.ApiResource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The kinds of Kubernetes and Kyverno, from the table of {@code src/tools/built-in-kinds.py}. */
final class BuiltInKinds {
  static final List<ApiResource> ALL = read();

  private BuiltInKinds() {}

  private static List<ApiResource> read() {
    List<ApiResource> kinds = new ArrayList<>();
    try (InputStream in = BuiltInKinds.class.getResourceAsStream("built-in-kinds.txt")) {
      for (String line : new String(requireNonNull(in).readAllBytes(), UTF_8).split("\n", -1)) {
        if (!line.isBlank() && !line.startsWith("#")) {
          String[] words = line.strip().split(" ", -1);
          kinds.add(
              words[3].equals("Cluster")
                  ? ApiResource.clusterScoped(words[0], words[1], words[2])
                  : ApiResource.namespaced(words[0], words[1], words[2]));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(kinds);
  }
}
