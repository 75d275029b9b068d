package dev.pratique.convert;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.pratique.convert";
  private static final String INTERNAL = ROOT + ".internal.";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/test/"))
          .importPackages(ROOT);

  @Test
  void knowsTheClassicDialectOnlyByItsModelAndSyntaxTrees() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.pratique.internal.classic..")
                .and(not(resideInAPackage("dev.pratique.internal.classic.model")))
                .and(not(belongToAnyOf(JmesPath.class, TemplateSyntax.class, QuerySyntax.class)))
                .or(
                    resideInAnyPackage(
                        "dev.pratique.cel..",
                        "dev.pratique.image..",
                        "dev.pratique.internal.engine..",
                        "dev.pratique.internal.evaluation..")))
        .check(CLASSES);
  }

  @Test
  void goesFromExpressionsToRulesToDocuments() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("cel")
        .definedBy(INTERNAL + "cel")
        .layer("value")
        .definedBy(INTERNAL + "value")
        .layer("query")
        .definedBy(INTERNAL + "query")
        .layer("rule")
        .definedBy(
            INTERNAL + "match",
            INTERNAL + "validate",
            INTERNAL + "mutate",
            INTERNAL + "generate",
            INTERNAL + "image")
        .layer("policy")
        .definedBy(INTERNAL + "policy")
        .layer("check")
        .definedBy(INTERNAL + "check", INTERNAL + "suite")
        .layer("api")
        .definedBy(ROOT)
        .whereLayer("cel")
        .mayNotAccessAnyLayer()
        .whereLayer("value")
        .mayOnlyAccessLayers("cel")
        .whereLayer("query")
        .mayOnlyAccessLayers("cel", "value")
        .whereLayer("rule")
        .mayOnlyAccessLayers("cel", "value", "query")
        .whereLayer("policy")
        .mayOnlyBeAccessedByLayers("check", "api")
        .whereLayer("api")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
    slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(CLASSES);
  }
}
