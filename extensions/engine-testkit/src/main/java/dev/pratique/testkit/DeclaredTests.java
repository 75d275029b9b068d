package dev.pratique.testkit;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Finds the tests that any whole run of a class includes. */
final class DeclaredTests {
  private DeclaredTests() {}

  /** Leaves out those that may be disabled, and nested classes with policies of their own. */
  static Stream<Method> of(Class<?> type) {
    return Stream.concat(
        AnnotationSupport.findAnnotatedMethods(
                type, Testable.class, HierarchyTraversalMode.TOP_DOWN)
            .stream()
            .filter(DeclaredTests::alwaysRuns),
        ReflectionSupport.findNestedClasses(
                type, nested -> nested.isAnnotationPresent(Nested.class))
            .stream()
            .filter(nested -> alwaysRuns(nested) && !nested.isAnnotationPresent(PolicyTest.class))
            .flatMap(DeclaredTests::of));
  }

  private static boolean alwaysRuns(AnnotatedElement element) {
    return !AnnotationSupport.isAnnotated(element, Disabled.class)
        && Stream.of(element.getAnnotations())
            .noneMatch(
                each ->
                    each.annotationType()
                        .getPackageName()
                        .equals("org.junit.jupiter.api.condition"));
  }
}
