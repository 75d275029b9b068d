package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.POD;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassLoadingTest {
  /** Compiles a policy that needs the other extension, so that this one is looked at too. */
  public static final class WithoutCel implements Runnable {
    @Override
    public void run() {
      String policy =
          """
          apiVersion: kyverno.io/v1
          kind: ClusterPolicy
          metadata: {name: p}
          spec:
            rules:
            - name: r
              match: {any: [{resources: {kinds: [Pod]}}]}
              verifyImages: [{imageReferences: ['none/*'], mutateDigest: false}]
          """;
      PolicyEngine.create()
          .compile(Manifests.text("policy.yaml", policy))
          .orElseThrow()
          .evaluate(Request.create(POD));
    }
  }

  @Test
  void aRunWithNoCelPolicyLoadsOnlyTheProvider() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry :
        Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    List<String> loaded = new ArrayList<>();
    try (var loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      ((Runnable) loader.loadClass(WithoutCel.class.getName()).getConstructor().newInstance())
          .run();
    }
    assertThat(loaded)
        .contains("dev.pratique.internal.extension.Extension")
        .filteredOn(name -> name.contains(".cel.") && !name.contains(getClass().getSimpleName()))
        .isSubsetOf(CelExtension.class.getName());
  }
}
