package dev.pratique.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/test/"))
          .importPackages("dev.pratique.cli");

  @Test
  void commandsUseInputAndOutputAndNotTheOtherWayRound() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("command")
        .definedBy("..cli.command..")
        .layer("input")
        .definedBy("..cli.input..")
        .layer("output")
        .definedBy("..cli.output..")
        .whereLayer("command")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("input")
        .mayOnlyBeAccessedByLayers("command")
        .check(CLASSES);
  }

  @Test
  void usesOnlyPublicApiAndNoTestFramework() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.pratique..internal..", "dev.pratique.testkit..", "org.junit..", "org.assertj..")
        .check(CLASSES);
  }
}
