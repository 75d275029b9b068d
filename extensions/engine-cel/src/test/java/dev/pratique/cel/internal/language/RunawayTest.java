package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.json.Json;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Expressions that would take hours or gigabytes end at a limit, which no operator absorbs. */
class RunawayTest {
  private static final Limits SMALL =
      Limits.defaults().withSteps(1_000_000).withOutputSize(1 << 20);
  private static final JsonNode OBJECT =
      Json.object()
          .put("text", "a".repeat(100_000))
          .put("n", 1000)
          .put("deep", "[".repeat(300) + "]".repeat(300))
          .put("bomb", compressed("a".repeat(2 << 20)));

  private static String compressed(String text) {
    return (String)
        Evaluations.evaluate(
            "base64.encode(gzip.compress(object.text))", Json.object().put("text", text));
  }

  /** Applies a step to {@code x} this many times. */
  private static String repeated(String start, String step, int times, String result) {
    return "cel.bind(x, "
        + start
        + ", "
        + ("cel.bind(x, " + step + ", ").repeat(times)
        + result
        + ")".repeat(times + 1);
  }

  static Stream<String> runaways() {
    return Stream.of(
        "cel.bind(r, lists.range(object.n), r.all(a, r.all(b, r.all(c, r.all(d, true)))))",
        "cel.bind(r, lists.range(object.n), r.exists(a, r.exists(b, r.exists(c, object.missing))))",
        "lists.range(9223372036854775807).size() > 0",
        "object.text.findAll('a*b|a').size() > 0",
        "lists.range(object.n).map(a, lists.range(50).map(b, {'b': b})).size() > 0",
        repeated("'a'", "x + x", 40, "x == ''"),
        repeated("[1]", "x + x", 40, "x == []"),
        repeated("dyn(1)", "dyn([x, x])", 40, "x == x"),
        repeated("dyn(1)", "dyn([x, x])", 40, "x.flatten(99) == []"),
        repeated("dyn(1)", "dyn([x, x])", 40, "'%s'.format([x]) == ''"),
        "object.text.replace('a', object.text) == ''",
        "regex.replace(object.text, 'a', object.text) == ''",
        "lists.range(object.n).map(i, object.text).join() == ''",
        "lists.range(object.n).map(i, object.text.split('')) == []",
        "lists.range(object.n).all(i, !object.text.matches('(a|b)*c{100}'))",
        "lists.range(4000).map(i, duration(string(i) + 's')).distinct() == []",
        "json.marshal(lists.range(object.n).map(i, object)) == ''",
        "gzip.decompress(base64.decode(object.bomb)) == ''",
        "json.unmarshal(object.deep) == []",
        "lists.range(object.n * 10).map(i, quantity(string(i))).size() == 0",
        "lists.range(30).all(i, format.byte().validate(object.text).hasValue() == false)",
        "yaml.parse(object.deep) == []",
        "random(object.text) == ''",
        "'a'.matches(object.text)",
        "lists.range(object.n).all(i, size('%.1000f'.format([double(i)])) > 0)",
        "lists.range(object.n * 30).all(i, yaml.parse(string(i % 9)) != 10)",
        "cel.bind(r, lists.range(object.n), r.slice(0, 400).map(i, r.reverse()).size() == 0)",
        "cel.bind(r, lists.range(object.n), r.slice(0, 400).map(i, r.slice(0, 999)).size() == 0)",
        "cel.bind(r, lists.range(object.n), r.slice(0, 400).map(i, r.flatten()).size() == 0)",
        "cel.bind(t, object.text + '.io/app', lists.range(20).map(i, image(t)).size() == 0)",
        "cel.bind(u, url('/' + object.text), lists.range(20).map(i, u.getEscapedPath()).size() == 0)",
        "url('/?' + object.text.substring(0, 50000).replace('a', 'a&')).getQuery().size() == 0",
        "semver('1.0.0-' + object.text.substring(0, 50000).replace('a', 'a.') + 'a').major() == 0",
        "cel.bind(r, lists.range(object.n).map(i, object.text), r.slice(0, 9).all(t, sets.contains(r, r)))");
  }

  @ParameterizedTest
  @MethodSource("runaways")
  void stopsAtALimit(String expression) {
    Program program =
        Evaluations.ENVIRONMENT.compile("(" + expression + ") || object.n > 0").orElseThrow();
    assertThatThrownBy(() -> program.evaluate(Evaluations.activation(OBJECT, SMALL)))
        .isInstanceOf(AbortException.class)
        .hasMessageContaining("(limit: ");
  }

  @Test
  void stopsAtTheDeadline() {
    Limits limits = Limits.defaults().withSteps(Long.MAX_VALUE).withTimeout(Duration.ofMillis(1));
    Program program =
        Evaluations.ENVIRONMENT.compile(runaways().findFirst().orElseThrow()).orElseThrow();
    assertThatThrownBy(() -> program.evaluate(Evaluations.activation(OBJECT, limits)))
        .hasMessageContaining("(limit: timeout)");
  }

  @Test
  void aResultThatOnlyLooksSmallIsNotWrittenOut() {
    Program program =
        Evaluations.ENVIRONMENT.compile(repeated("dyn(1)", "dyn([x, x])", 40, "x")).orElseThrow();
    assertThatThrownBy(() -> program.evaluateToJson(Evaluations.activation(OBJECT, SMALL)))
        .isInstanceOf(AbortException.class);
  }

  @Test
  void aRegularExpressionThatUnfoldsToMillionsOfStatesIsAnError() {
    assertThat(Evaluations.outcome("'a'.matches('((a{1000}){1000}){1000}')", OBJECT))
        .startsWith("error: error parsing regexp");
  }

  @Test
  void aHugeValueIsNotHashed() {
    assertThat(Evaluations.outcome(repeated("dyn(1)", "dyn([x, x])", 60, "x in {'a': 1}"), OBJECT))
        .isEqualTo("false");
  }

  static Stream<String> tooDeep() {
    return Stream.of(
        "(".repeat(20_000) + "1" + ")".repeat(20_000) + " +",
        "[".repeat(20_000) + "]".repeat(20_000),
        "object" + ".a".repeat(20_000),
        "1" + " - 1".repeat(20_000),
        "1" + " + 1 == 1".repeat(10_000),
        "1 + (".repeat(10_000) + "1" + ")".repeat(10_000),
        "true ? 1 + 1 : ".repeat(5_000) + "1",
        "'" + "a".repeat(200_000) + "'",
        repeated("1", "{x: x}", 40, "x"));
  }

  @ParameterizedTest
  @MethodSource("tooDeep")
  void isRefusedAtCompileTime(String expression) {
    assertThat(Evaluations.ENVIRONMENT.compile(expression).problems()).isNotEmpty();
  }
}
