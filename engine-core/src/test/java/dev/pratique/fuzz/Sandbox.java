package dev.pratique.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Fixtures;
import dev.pratique.Limits;
import dev.pratique.internal.extension.environment.Settings;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** What the targets evaluate in: no data source, a fixed clock and randomness, and low limits. */
final class Sandbox {
  static final Limits LIMITS =
      Limits.defaults().withSteps(100_000).withOutputSize(100_000).withAliasExpansion(10_000);

  static final Settings SETTINGS = settings(Settings.defaults());

  static final JsonNode DATA =
      Fixtures.yaml(
          """
          a: {b: 1, c: null, d: true}
          s: héllo😀
          e: ''
          f: -2.5
          big: 9223372036854775807
          huge: 1.0e+308
          q: 100Mi
          t: '2021-01-02T15:04:05-07:00'
          l: [{p: 1, q: x}, {p: 2, q: z}, {}]
          ns: [3, 1, 2]
          ss: [b, a, '']
          ll: [[1, [2]], [], [null]]
          braces: '{{ secret }} $(../secret) {{- secret }}'
          quotes: "x', secret, 'y\\", secret, \\"z`, secret, `1\\\\"
          name: secret
          """);

  private Sandbox() {}

  /** The engine turns a crash into an error, which then names the exception. */
  static void requireNoCrashIn(String outcome, String input) {
    for (String sign : List.of("unexpectedly", "java.lang.", "java.util.", "java.time.")) {
      if (outcome.contains(sign) && !input.contains(sign)) {
        throw new AssertionError(outcome);
      }
    }
  }

  private static Settings settings(Settings defaults) {
    return new Settings(
        LIMITS,
        Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC),
        () -> new SplittableRandom(1),
        defaults.defaultRegistrySource(),
        defaults.kinds(),
        defaults.sources(),
        null,
        List.of(),
        List.of(),
        List.of(),
        Map.of());
  }
}
