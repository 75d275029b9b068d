package dev.pratique.kubernetes;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(Cluster.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pratique.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void noPublicSignatureHasAnInternalOrGuavaType() {
    assertThat(
            CLASSES.stream()
                .filter(type -> type.getPackageName().equals(Cluster.class.getPackageName()))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                .map(JavaClass::getName))
        .isNotEmpty()
        .noneMatch(name -> name.contains(".internal.") || name.startsWith("com.google."));
  }

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    Map<String, List<String>> below =
        Map.of(
            "work", List.of(),
            "election", List.of(),
            "client", List.of("work"),
            "source", List.of("client", "work"),
            "policy", List.of("client", "work"),
            "webhook", List.of("policy", "client", "work"),
            "background", List.of("policy", "client", "work"));
    String root = Cluster.class.getPackageName() + ".internal.";
    assertThat(
            CLASSES.stream()
                .map(JavaClass::getPackageName)
                .filter(it -> it.startsWith(root))
                .map(it -> it.substring(root.length()).replaceFirst("\\..*", "")))
        .hasSameElementsAs(below.keySet());
    below.forEach(
        (layer, allowed) -> {
          String[] usable =
              Stream.concat(Stream.of(layer), allowed.stream())
                  .map(it -> root + it + "..")
                  .toArray(String[]::new);
          noClasses()
              .that()
              .resideInAPackage(root + layer + "..")
              .should()
              .dependOnClassesThat(
                  resideInAPackage("dev.pratique.kubernetes..")
                      .and(resideOutsideOfPackages(usable)))
              .check(CLASSES);
        });
  }

  @Test
  void onlyTheSharedPartsOfCoreAreUsed() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.pratique.internal..")
                .and(
                    resideOutsideOfPackages(
                        "dev.pratique.internal.extension..",
                        "dev.pratique.internal.document..",
                        "dev.pratique.internal.patch..",
                        "dev.pratique.internal.value..")))
        .check(CLASSES);
  }
}
