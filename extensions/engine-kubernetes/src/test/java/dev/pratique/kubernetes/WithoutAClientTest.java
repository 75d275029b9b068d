package dev.pratique.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.pratique.MalformedReviewException;
import dev.pratique.PolicyEngine;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutAClientTest {
  /** What a service does that has policies in a folder, and no Kubernetes client. */
  public static final class Service implements Function<Path, String> {
    @Override
    public String apply(Path folder) {
      String review =
          """
          {"request": {"uid": "u", "operation": "CREATE", "kind": {"version": "v1", "kind": "Secret"}, "object": {"kind": "Secret"}}}""";
      // Spring looks at every member of a bean's class.
      for (Class<?> bean :
          List.of(PolicyWatcher.class, AdmissionEndpoint.class, Exclusions.class)) {
        requireNonNull(bean.getDeclaredMethods());
        requireNonNull(bean.getDeclaredFields());
      }
      try (PolicyWatcher policies = PolicyWatcher.ofFolder(folder, PolicyEngine.create())) {
        AdmissionEndpoint endpoint =
            AdmissionEndpoint.builder(policies, Exclusions.forControllerIn("pratique")).build();
        return new String(
            endpoint.answer("/validate/fail", "30s", review.getBytes(UTF_8)).body(), UTF_8);
      } catch (MalformedReviewException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void theEndpointServesAFolderWithNoFabric8OnTheClassPath(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("p.yaml"),
        TestPolicies.oneRule("no-secrets", "", "kinds: [Secret]", TestPolicies.DENY));
    List<URL> jars = new ArrayList<>();
    for (String entry :
        Splitter.on(File.pathSeparatorChar).split(System.getProperty("java.class.path"))) {
      if (!entry.contains("fabric8")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(loader.getResource("io/fabric8/kubernetes/client/KubernetesClient.class"))
          .isNull();

      var service =
          (Function<Path, String>)
              loader.loadClass(Service.class.getName()).getConstructor().newInstance();

      assertThat(service.apply(folder)).contains("\"allowed\":false", "no-secrets");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
