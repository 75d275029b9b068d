package dev.pratique.testkit;

import static java.util.Objects.requireNonNull;

import dev.pratique.Manifests;
import dev.pratique.offline.internal.rule.Percentages;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * A JUnit extension that builds a {@link PolicyTester} once for a test class and its nested
 * classes, and passes it to their constructors and methods. An invalid policy fails the class.
 *
 * <pre>
 * &#64;RegisterExtension
 * static final PolicyExtension POLICIES =
 *     PolicyExtension.of(PolicyTester.builder(Manifests.classpath("policies")).now(instant));
 * </pre>
 *
 * <p>The field has to be static. Immutable.
 */
public final class PolicyExtension
    implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback, ParameterResolver {
  private static final String CLASS_PATH = "classpath:";

  private record Compiled(
      PolicyTester tester, double minimumCoverage, String owner, Set<Method> testsRun) {
    Compiled(PolicyTester tester, double minimumCoverage, String owner) {
      this(tester, minimumCoverage, owner, ConcurrentHashMap.newKeySet());
    }
  }

  private final PolicyTester.@Nullable Builder recipe;
  private final double minimumCoverage;

  /** For {@link PolicyTest}. */
  PolicyExtension() {
    this(null, 0);
  }

  private PolicyExtension(PolicyTester.@Nullable Builder recipe, double minimumCoverage) {
    this.recipe = recipe;
    this.minimumCoverage = minimumCoverage;
  }

  /** Returns an extension for what the builder holds now. */
  public static PolicyExtension of(PolicyTester.Builder tester) {
    return new PolicyExtension(tester.copy(), 0);
  }

  /**
   * Returns a copy that fails the class if its tests leave {@link Coverage#percent} below this. A
   * run of only some of its tests is not judged.
   *
   * @throws IllegalArgumentException if it is not between 0 and 100
   */
  public PolicyExtension withMinimumCoverage(double percent) {
    return new PolicyExtension(recipe, Percentages.checked(percent));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    compiled(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    compiled(context).testsRun.add(context.getRequiredTestMethod());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Compiled compiled = store(context).get(key(context), Compiled.class);
    if (compiled == null
        || compiled.minimumCoverage == 0
        || !compiled.owner.equals(context.getUniqueId())) {
      return;
    }
    if (DeclaredTests.of(context.getRequiredTestClass()).allMatch(compiled.testsRun::contains)) {
      compiled.tester.coverage().requireAtLeast(compiled.minimumCoverage);
    } else {
      context.publishReportEntry("coverage", "not judged, since only some tests of the class ran");
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == PolicyTester.class;
  }

  @Override
  public PolicyTester resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return compiled(context).tester;
  }

  private Compiled compiled(ExtensionContext context) {
    Object key = key(context);
    Compiled compiled = store(context).get(key, Compiled.class);
    if (compiled != null) {
      return compiled;
    }
    if (context.getTestMethod().isPresent()) {
      throw new ExtensionConfigurationException("register the PolicyExtension in a static field");
    }
    compiled =
        key instanceof PolicyTest annotation
            ? new Compiled(
                recipe(annotation).build(),
                Percentages.checked(annotation.minimumCoverage()),
                context.getUniqueId())
            : new Compiled(requireNonNull(recipe).build(), minimumCoverage, context.getUniqueId());
    store(context).put(key, compiled);
    return compiled;
  }

  // A nested class shares the tester of the class around it, unless it has an annotation of its
  // own.
  private Object key(ExtensionContext context) {
    if (recipe != null) {
      return this;
    }
    return Stream.iterate(
            Optional.of(context),
            Optional::isPresent,
            inner -> inner.flatMap(ExtensionContext::getParent))
        .flatMap(
            scope ->
                AnnotationSupport.findAnnotation(
                    scope.flatMap(ExtensionContext::getTestClass), PolicyTest.class)
                    .stream())
        .findFirst()
        .orElseThrow(
            () ->
                new ExtensionConfigurationException(
                    "annotate the class with @PolicyTest, or register PolicyExtension.of(...)"));
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(PolicyExtension.class));
  }

  private static PolicyTester.Builder recipe(PolicyTest annotation) {
    PolicyTester.Builder tester =
        PolicyTester.builder(
            Arrays.stream(annotation.value()).map(PolicyExtension::open).toArray(Manifests[]::new));
    Arrays.stream(annotation.resources()).map(PolicyExtension::open).forEach(tester::resources);
    return tester;
  }

  private static Manifests open(String location) {
    return location.startsWith(CLASS_PATH)
        ? Manifests.classpath(location.substring(CLASS_PATH.length()))
        : Manifests.of(Path.of(location));
  }
}
