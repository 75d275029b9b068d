package dev.pratique.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.pratique.PolicyEngine;
import dev.pratique.image.ImageSettings;
import dev.pratique.offline.suite.SuiteRunner;
import dev.pratique.source.InMemoryCluster;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds the shape of engine-api, engine-core, engine-image, engine-offline and this module, which
 * sees them all.
 */
class PublicApiTest {
  private static final Pattern TYPE_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");
  private static final Pattern PACKAGE_IN_CLASS_FILE =
      Pattern.compile("dev/pratique(/[a-z0-9]+)*(?=/[A-Z])");

  // An engine takes sources and a source gets the engine's types, so these are one unit by design.
  private static final Set<String> FRONT =
      Set.of("dev.pratique", "dev.pratique.spi", "dev.pratique.internal.provider");

  private static final Map<String, String> CLASS_FILES = new TreeMap<>();
  private static final List<Class<?>> API = new ArrayList<>();

  @BeforeAll
  static void readClasses() throws Exception {
    for (Class<?> type :
        List.of(
            PolicyEngine.class,
            InMemoryCluster.class,
            ImageSettings.class,
            SuiteRunner.class,
            PolicyTester.class)) {
      Path place = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(place)) {
        readClassesBelow(place);
      } else {
        try (FileSystem jar = FileSystems.newFileSystem(place)) {
          readClassesBelow(jar.getPath("/"));
        }
      }
    }
    for (String name : CLASS_FILES.keySet()) {
      Class<?> type = Class.forName(name, false, PublicApiTest.class.getClassLoader());
      if (isApi(type)) {
        API.add(type);
      }
    }
  }

  private static void readClassesBelow(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString().replaceAll("[/\\\\]", ".");
        if (name.endsWith(".class") && !name.endsWith("-info.class")) {
          CLASS_FILES.put(name.replaceAll("\\.class$", ""), Files.readString(file, ISO_8859_1));
        }
      }
    }
  }

  private static boolean isApi(Class<?> type) {
    return !type.getName().contains(".internal.")
        && isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isApi(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static Stream<Member> members(Class<?> type) {
    return Stream.<Member[]>of(
            type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Arrays::stream)
        .filter(member -> isVisible(member.getModifiers()));
  }

  private static String signature(Member member) {
    if (member instanceof Method method) {
      return method.toGenericString();
    }
    return member instanceof Field field
        ? field.getGenericType().getTypeName()
        : ((Constructor<?>) member).toGenericString();
  }

  private static Stream<String> typesShownBy(Class<?> type) {
    Stream<String> supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Arrays.stream(type.getGenericInterfaces()))
            .map(Type::getTypeName);
    return Stream.concat(supertypes, members(type).map(PublicApiTest::signature))
        .flatMap(text -> TYPE_NAME.matcher(text).results().map(MatchResult::group));
  }

  private static boolean mayAppearIn(Class<?> owner, String used) {
    return API.stream().anyMatch(type -> type.getName().equals(used))
        || used.startsWith("java.")
        || used.startsWith("com.fasterxml.jackson.databind.")
        || (owner.getPackageName().equals("dev.pratique.testkit")
            && (used.startsWith("org.junit.jupiter.api.") || used.startsWith("org.assertj.")));
  }

  @Test
  void theApiIsInThesePackages() {
    assertThat(API.stream().map(Class::getPackageName).distinct())
        .containsExactlyInAnyOrder(
            "dev.pratique",
            "dev.pratique.report",
            "dev.pratique.spi",
            "dev.pratique.source",
            "dev.pratique.image",
            "dev.pratique.image.spi",
            "dev.pratique.offline.input",
            "dev.pratique.offline.scenario",
            "dev.pratique.offline.check",
            "dev.pratique.offline.suite",
            "dev.pratique.offline.compare",
            "dev.pratique.offline.report",
            "dev.pratique.testkit");
  }

  @Test
  void signaturesShowNoInternalTypeAndNoLibraryButJacksonAndTheTestFrameworks() {
    assertThat(typesShownBy(PolicyEngine.class)).contains("dev.pratique.Compilation");
    assertThat(
            API.stream()
                .flatMap(
                    type ->
                        typesShownBy(type)
                            .filter(used -> !mayAppearIn(type, used))
                            .map(used -> type.getName() + " shows " + used)))
        .isEmpty();
  }

  @Test
  void everyClassCanGainAField() {
    assertThat(API).noneMatch(Class::isRecord);
    assertThat(
            API.stream()
                .filter(type -> !type.isEnum() && !Throwable.class.isAssignableFrom(type))
                .flatMap(PublicApiTest::members)
                .filter(member -> !(member instanceof Method))
                .filter(
                    member ->
                        !(Modifier.isStatic(member.getModifiers())
                            && Modifier.isFinal(member.getModifiers()))))
        .isEmpty();
  }

  @Test
  void packagesHaveNoCycles() {
    MutableGraph<String> uses = GraphBuilder.directed().build();
    CLASS_FILES.forEach(
        (name, content) -> {
          String user = unit(name.substring(0, name.lastIndexOf('.')));
          PACKAGE_IN_CLASS_FILE
              .matcher(content)
              .results()
              .map(found -> unit(found.group().replace('/', '.')))
              .filter(used -> !used.equals(user))
              .forEach(used -> uses.putEdge(user, used));
        });

    assertThat(uses.successors("dev.pratique.testkit")).contains("dev.pratique.source");
    assertThat(uses.edges())
        .filteredOn(use -> Graphs.reachableNodes(uses, use.target()).contains(use.source()))
        .isEmpty();
  }

  private static String unit(String packageName) {
    return FRONT.contains(packageName) ? "dev.pratique" : packageName;
  }
}
