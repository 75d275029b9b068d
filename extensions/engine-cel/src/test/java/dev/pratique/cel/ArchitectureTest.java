package dev.pratique.cel;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> location.contains("/dev/pratique/cel/") && !location.contains("/shaded/"))
          .importUrl(RequestAuthorizer.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void policiesUseLibrariesAndLibrariesTheLanguage() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("language")
        .definedBy("dev.pratique.cel.internal.language..")
        .layer("library")
        .definedBy("dev.pratique.cel.internal.library..")
        .layer("policy")
        .definedBy("dev.pratique.cel.internal.policy..")
        .layer("api")
        .definedBy("dev.pratique.cel")
        .ensureAllClassesAreContainedInArchitecture()
        .whereLayer("language")
        .mayNotAccessAnyLayer()
        .whereLayer("library")
        .mayOnlyAccessLayers("language")
        .whereLayer("policy")
        .mayOnlyAccessLayers("language", "library")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pratique.cel.internal.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void usesOnlyWhatCoreOffersToPolicyKinds() {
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

  @Test
  void theLanguageKnowsNothingOfPolicies() {
    noClasses()
        .that()
        .resideInAPackage("dev.pratique.cel.internal.language..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.pratique.internal.extension..", "dev.pratique.internal.document..")
        .check(CLASSES);
  }

  @Test
  void thereIsNoMutableStaticState() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }
}
