package dev.pratique.internal.document.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void readsFoldersByName() throws IOException {
    write("b/c.YML", "c: 1");
    write("a.json", "{\"a\": 1}");
    write("README.md", "not: [read");
    Files.createSymbolicLink(folder.resolve("b/loop"), folder);
    assertThat(Reading.of(Manifests.of(folder)).lines()).containsExactly("{'a':1}", "{'c':1}");
  }

  @Test
  void readsAMountedConfigMapOnce() throws IOException {
    write("..2026_01_01/p.yaml", "p: 1");
    Files.createSymbolicLink(folder.resolve("..data"), Path.of("..2026_01_01"));
    Files.createSymbolicLink(folder.resolve("p.yaml"), Path.of("..data/p.yaml"));
    assertThat(Manifests.of(folder).read())
        .singleElement()
        .hasToString(folder.resolve("p.yaml") + ":1:1");
  }

  @Test
  void reportsAMissingFileAndGoesOn() throws IOException {
    write("a.txt", "a: 1");
    assertThat(
            Reading.of(Manifests.of(folder.resolve("gone.yaml"), folder.resolve("a.txt"))).lines())
        .containsExactly(
            "{'a':1}",
            folder.resolve("gone.yaml")
                + " error[unreadable-file] there is no such file or folder (help: check the path)");
  }

  @Test
  void readsTheClassPathInFoldersAndJars() throws IOException {
    write("my classes/rules/a.yaml", "a: 1");
    Path jar = folder.resolve("my.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String name :
          List.of("rules/", "rules/z.yaml", "rules/more/b.yaml", "rules/x.txt", "rules2/c.yaml")) {
        out.putNextEntry(new JarEntry(name));
        out.write((name.endsWith("/") ? "" : "in: " + name).getBytes(UTF_8));
      }
    }
    URL[] urls = {folder.resolve("my classes").toUri().toURL(), jar.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(urls, null)) {
      assertThat(Reading.of(new ClassPathManifests("/rules/", loader)).lines())
          .containsExactly("{'a':1}", "{'in':'rules/more/b.yaml'}", "{'in':'rules/z.yaml'}");
      assertThat(Reading.of(new ClassPathManifests("rules/z.yaml", loader)).lines())
          .containsExactly("{'in':'rules/z.yaml'}");
      assertThat(Reading.of(new ClassPathManifests("gone", loader)).lines().get(0))
          .contains("no such file or folder on the class path");
    }
  }

  @Test
  void readsTreesAndFlattensTheirLists() {
    Map<String, Object> list = Map.of("kind", "List", "items", List.of(Map.of("a", 1L)));
    assertThat(Reading.of(Manifests.trees(List.of(list, new Object(), Map.of("b", true)))).lines())
        .hasSize(3)
        .startsWith("{'a':1}", "{'b':true}")
        .last()
        .asString()
        .contains("a java.lang.Object cannot be turned into JSON");
  }
}
