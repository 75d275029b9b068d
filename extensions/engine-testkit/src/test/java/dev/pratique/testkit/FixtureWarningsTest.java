package dev.pratique.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class FixtureWarningsTest {
  @Test
  void aMisspeltFieldOfAFixtureIsLoggedOnce() {
    List<String> logged = new ArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            logged.add(entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    PolicyTester tester =
        PolicyTester.builder(
                Manifests.text(
                    """
                    apiVersion: kyverno.io/v1
                    kind: ClusterPolicy
                    metadata: {name: p}
                    spec:
                      rules:
                      - name: r
                        match: {any: [{resources: {kinds: [Pod]}}]}
                        validate: {pattern: {spec: {=(hostPID): false}}}
                    """))
            .build();
    String pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostPid: true}}";
    Logger logger = Logger.getLogger("dev.pratique.testkit");
    logger.addHandler(handler);
    try {
      tester.create(pod);
      tester.create(pod);
    } finally {
      logger.removeHandler(handler);
    }
    assertThat(logged).singleElement().asString().contains("`hostPid`", "try `hostPID`");
  }
}
