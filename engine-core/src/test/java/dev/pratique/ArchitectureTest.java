package dev.pratique;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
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
  void noPackageIsNamedForNothing() {
    noClasses().should().resideInAnyPackage("..util..", "..common..", "..misc..").check(CLASSES);
  }

  @Test
  void theEngineOpensNoSocketAndStartsNoThread() {
    noClasses()
        .that()
        .resideInAPackage("dev.pratique.internal..")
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
