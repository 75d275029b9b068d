package dev.pratique.image;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String INTERNAL = "dev.pratique.image.internal.";
  private static final String CORE = "dev.pratique.internal.";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/test/"))
          .importPackages("dev.pratique.image");

  @Test
  void rulesUseVerificationWhichUsesFormatsAndSources() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("rules")
        .definedBy(internal("service", "rule", "manifests"))
        .layer("verification")
        .definedBy(internal("verify", "attestor", "memory"))
        .layer("formats")
        .definedBy(internal("sigstore", "notary", "revocation"))
        .layer("sources")
        .definedBy(internal("host", "http", "registry", "credentials"))
        .layer("base")
        .definedBy(internal("crypto", "concurrent"))
        .whereLayer("rules")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("verification")
        .mayOnlyBeAccessedByLayers("rules")
        .whereLayer("formats")
        .mayOnlyAccessLayers("base")
        .whereLayer("base")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
    slices().matching(INTERNAL + "(*)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void ofTheClassicDialectItUsesOnlyTheModelTheTemplatesAndTheImageHooks() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage(CORE + ".")
                .and(
                    resideOutsideOfPackages(
                        CORE + "classic.model",
                        CORE + "classic.variable",
                        CORE + "classic.image",
                        CORE + "extension..",
                        CORE + "document..",
                        CORE + "patch",
                        CORE + "value..")))
        .check(CLASSES);
  }

  @Test
  void onlyTheRegistryClientOpensConnections() {
    noClasses()
        .that()
        .resideOutsideOfPackage(INTERNAL + "http")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net.http", "javax.net..")
        .check(CLASSES);
  }

  private static String[] internal(String... names) {
    return Stream.of(names).map(name -> INTERNAL + name).toArray(String[]::new);
  }
}
