package dev.pratique.kubernetes.internal.background;

import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.spi.ApiResource;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Secret's value is short, and the rules change its case, so no search would find it. */
class SecretTextTest {
  private static final String SECRET =
      "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login}, data: {pin: cXp4ag==}}";
  private static final String QUOTED = "QZXJ";
  private static final String READ =
      "context: [{name: login, apiCall: {urlPath: /api/v1/namespaces/shop/secrets/login}}], ";
  private static final String PIN = "to_upper(base64_decode(login.data.pin))";
  private static final String GENERATE =
      "generate: {apiVersion: v1, kind: ResourceQuota, namespace: shop, name: made, data: {spec: {a: \"{{ %s }}\"}}}";

  private final TestController test = new TestController().lead();
  private final Logger logger = Logger.getLogger("dev.pratique.kubernetes");
  private final Queue<String> log = new ConcurrentLinkedQueue<>();
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          log.add(new SimpleFormatter().format(record));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void listen() {
    logger.addHandler(handler);
  }

  @AfterEach
  void stop() {
    test.close();
    logger.removeHandler(handler);
  }

  private String reports() {
    return test.list(
            ApiResource.namespaced("wgpolicyk8s.io/v1alpha2", "PolicyReport", "policyreports"), "")
        .toString();
  }

  private String events() {
    return test.list(ApiResource.namespaced("v1", "Event", "events"), "").toString();
  }

  private void assertNothingIsQuoted() {
    Eventually.holds(
        "a report and an Event",
        () -> reports().contains("results") && events().contains("Policy"));
    test.settle();
    assertThat(log + events() + reports()).doesNotContain(QUOTED);
    assertThat(reports()).contains("withheld");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "validate: {message: '{{ " + PIN + " }}', deny: {}}",
        "reportProperties: {pin: '{{ " + PIN + " }}'}, validate: {deny: {}}",
        "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: \"{{ time_add("
            + PIN
            + ", '1h') }}\"}}}"
      })
  void aRuleThatReadsASecretIsNotQuoted(String rule) {
    test.store(SECRET);
    test.rule(READ + rule);
    test.create("alice", configMapWith("trigger", "role: trigger"));
    assertNothingIsQuoted();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "validate: {message: '{{ %s }}', deny: {}}",
        "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: \"{{ time_add(%s, '1h') }}\"}}}"
      })
  void aRuleThatASecretSetsOffIsNotQuoted(String rule) {
    String body = rule.formatted(PIN.replace("login", "request.object"));
    test.policy(TestPolicies.oneRule("p", "", "kinds: [Secret], namespaces: [shop]", body));
    test.create("alice", SECRET);
    assertNothingIsQuoted();
  }

  @Test
  void theRefusalOfAWriteThatWasMadeFromASecretIsNotQuoted() {
    test.store(SECRET);
    test.rule(READ + GENERATE.formatted(PIN));
    for (int i = 0; i < 20; i++) {
      test.server.answerOnce(
          "POST /api/v1/namespaces/shop/resourcequotas",
          422,
          "{reason: Invalid, message: 'Invalid value " + QUOTED + "'}");
    }
    test.create("alice", configMapWith("trigger", "role: trigger"));
    assertNothingIsQuoted();
    assertThat(reports()).contains("422 Invalid");
  }

  @Test
  void aSecretThatIsMissingCanBeNamed() {
    test.rule(
        "generate: {apiVersion: v1, kind: Secret, namespace: shop, name: copy, clone: {namespace: shop, name: login}}");
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the error", () -> reports().contains("error"));
    assertThat(reports()).contains("login", "not found");
  }
}
