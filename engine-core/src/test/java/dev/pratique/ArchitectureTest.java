package dev.pratique;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.pratique.internal.engine.CoreProvider;
import java.net.InetAddress;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrls(
              Stream.of(PolicyEngine.class, CoreProvider.class)
                  .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                  .toList());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.pratique.internal.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("value")
        .definedBy("dev.pratique.internal.value..")
        .layer("document")
        .definedBy("dev.pratique.internal.document..")
        .layer("patch")
        .definedBy("dev.pratique.internal.patch..")
        .layer("extension")
        .definedBy("dev.pratique.internal.extension..")
        .layer("evaluation")
        .definedBy("dev.pratique.internal.evaluation..")
        .layer("classic")
        .definedBy("dev.pratique.internal.classic..")
        .layer("engine")
        .definedBy("dev.pratique.internal.engine..")
        .layer("source")
        .definedBy("dev.pratique.source..")
        .ensureAllClassesAreContainedInArchitectureIgnoring(
            "dev.pratique",
            "dev.pratique.spi..",
            "dev.pratique.report..",
            "dev.pratique.internal.provider")
        .whereLayer("value")
        .mayNotAccessAnyLayer()
        .whereLayer("document")
        .mayOnlyAccessLayers("value")
        .whereLayer("patch")
        .mayOnlyAccessLayers("value")
        .whereLayer("extension")
        .mayOnlyAccessLayers("value", "document", "patch")
        .whereLayer("evaluation")
        .mayOnlyAccessLayers("value", "document", "patch", "extension")
        .whereLayer("classic")
        .mayOnlyAccessLayers("value", "document", "patch", "extension")
        .whereLayer("source")
        .mayOnlyAccessLayers("value", "document", "extension")
        .whereLayer("engine")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void noPackageIsNamedForNothing() {
    noClasses().should().resideInAnyPackage("..util..", "..common..", "..misc..").check(CLASSES);
  }

  @Test
  void theEngineOpensNoSocketAndStartsNoThread() {
    noClasses()
        .that()
        .resideInAPackage("dev.pratique.internal..")
        .and()
        .resideOutsideOfPackage("dev.pratique.internal.value.http")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\.(http\\..*|.*Socket)|java\\.util\\.(Timer|concurrent\\.(Executors|ForkJoinPool|.*PoolExecutor))")
        .orShould()
        .callMethod(Thread.class, "start")
        .orShould()
        .callMethod(InetAddress.class, "getByName", String.class)
        .orShould()
        .callMethod(InetAddress.class, "getAllByName", String.class)
        .check(CLASSES);
  }

  @Test
  void timeComesFromTheEnginesClock() {
    noClasses()
        .should()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(CLASSES);
  }

  @Test
  void thereIsNoMutableStaticState() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }

  @Test
  void policiesNeverReachJavasBacktrackingRegexes() {
    noClasses()
        .that()
        .resideInAnyPackage("..jmespath..", "..pattern..", "..condition..", "..match..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.util.regex")
        .check(CLASSES);
  }
}
