package dev.pratique.offline;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.pratique.offline";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/test/"))
          .importPackages(ROOT);

  @Test
  void dataGoesFromInputToReport() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("internal")
        .definedBy(ROOT + ".internal..")
        .layer("input")
        .definedBy(ROOT + ".input")
        .layer("scenario")
        .definedBy(ROOT + ".scenario")
        .layer("run")
        .definedBy(ROOT + ".check", ROOT + ".suite", ROOT + ".compare")
        .layer("report")
        .definedBy(ROOT + ".report")
        .whereLayer("report")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("run")
        .mayOnlyBeAccessedByLayers("report")
        .whereLayer("scenario")
        .mayOnlyBeAccessedByLayers("run")
        .whereLayer("input")
        .mayOnlyBeAccessedByLayers("run")
        .check(CLASSES);
    slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void needsNoTestFrameworkAndNoOtherExtension() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.junit..",
            "org.assertj..",
            "dev.pratique.cel..",
            "dev.pratique.image..",
            "dev.pratique.internal.engine..",
            "dev.pratique.internal.evaluation..")
        .check(CLASSES);
  }

  /** A suite's {@code checks} and a values file's paths are written in the classic dialect. */
  @Test
  void speaksTheClassicDialectOnlyWhereItsFilesDo() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.(AssertionCheck|RequestValues)")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pratique.internal.classic..")
        .check(CLASSES);
  }
}
