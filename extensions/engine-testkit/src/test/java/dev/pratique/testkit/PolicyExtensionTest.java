package dev.pratique.testkit;

import static dev.pratique.testing.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.pratique.Manifests;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class PolicyExtensionTest {
  private static final String SAMPLE = "a sample that the enclosing class runs";

  private static TestExecutionSummary run(Class<?> sample) {
    return run(selectClass(sample));
  }

  private static TestExecutionSummary run(DiscoverySelector selector) {
    SummaryGeneratingListener summary = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selector)
                .configurationParameter(
                    "junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition")
                .build(),
            summary);
    return summary.getSummary();
  }

  private static List<String> failures(Class<?> sample) {
    return run(sample).getFailures().stream()
        .map(failure -> failure.getException().getMessage())
        .toList();
  }

  @Test
  void compilesOnceForAClassAndItsNestedOnes() {
    Registered.ENGINES.set(0);
    TestExecutionSummary summary = run(Registered.class);
    assertThat(summary.getFailures()).isEmpty();
    assertThat(summary.getTestsSucceededCount()).isEqualTo(3);
    assertThat(Registered.ENGINES).hasValue(1);
  }

  @Test
  void failsAClassThatCoversTooLittle() {
    assertThat(failures(HalfCovered.class))
        .singleElement()
        .asString()
        .contains("Coverage is 50%", "team/has-team");
  }

  @Test
  void doesNotJudgeTheCoverageOfASingleTest() {
    TestExecutionSummary summary = run(DiscoverySelectors.selectMethod(Registered.class, "passes"));
    assertThat(summary.getFailures()).isEmpty();
    assertThat(summary.getTestsSucceededCount()).isOne();
  }

  @Test
  void failsAClassWhosePoliciesAreMissing() {
    assertThat(failures(Missing.class)).singleElement().asString().contains("no-such-folder");
  }

  @Test
  void refusesAFieldThatIsNotStatic() {
    assertThat(failures(NotStatic.class)).singleElement().asString().contains("static field");
  }

  @Disabled(SAMPLE)
  static class Registered {
    static final AtomicInteger ENGINES = new AtomicInteger();

    @RegisterExtension
    static final PolicyExtension POLICIES =
        PolicyExtension.of(
                PolicyTester.builder(Manifests.classpath("team"))
                    .engine(engine -> ENGINES.incrementAndGet()))
            .withMinimumCoverage(100);

    private final PolicyTester policies;

    Registered(PolicyTester policies) {
      this.policies = policies;
    }

    @Test
    void passes() {
      PolicyAssertions.assertThat(policies.create(pod("a", "team: a"))).passes();
    }

    @Test
    void getsTheSameTester(PolicyTester again) {
      assertThat(again).isSameAs(policies);
    }

    @Nested
    class Inner {
      @Test
      void fails(PolicyTester inner) {
        PolicyAssertions.assertThat(inner.create(pod("a", ""))).failsRule("has-team");
      }
    }
  }

  @Disabled(SAMPLE)
  @PolicyTest(value = "classpath:team", minimumCoverage = 100)
  static class HalfCovered {
    @Nested
    class Inner {
      @Test
      void passes(PolicyTester policies) {
        PolicyAssertions.assertThat(policies.create(pod("a", "team: a"))).passes();
      }
    }
  }

  @Disabled(SAMPLE)
  @PolicyTest("no-such-folder")
  static class Missing {
    @Test
    void neverRuns() {
      throw new AssertionError("ran without policies");
    }
  }

  @Disabled(SAMPLE)
  static class NotStatic {
    @RegisterExtension
    final PolicyExtension policies =
        PolicyExtension.of(PolicyTester.builder(Manifests.classpath("team")));

    @Test
    void neverRuns(PolicyTester tester) {
      throw new AssertionError("compiled for one method");
    }
  }
}
