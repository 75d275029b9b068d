package dev.pratique.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Compiles policies once for a JUnit test class, and passes a {@link PolicyTester} to its
 * constructor and methods. For fixtures in code or engine settings use {@link PolicyExtension}.
 *
 * <pre>
 * &#64;PolicyTest("policies")
 * class PoliciesTest {
 *   &#64;Test
 *   void deniesLatest(PolicyTester policies) {
 *     assertThat(policies.create(Path.of("latest.yaml"))).failsRule("check-tag");
 *   }
 * }
 * </pre>
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(PolicyExtension.class)
public @interface PolicyTest {
  /** Returns the files or folders of policies; {@code classpath:NAME} is on the class path. */
  String[] value();

  /** Returns the files or folders of resources that are in the cluster, named likewise. */
  String[] resources() default {};

  /** Returns the {@link Coverage#percent} below which the class fails. */
  double minimumCoverage() default 0;
}
