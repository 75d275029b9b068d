package dev.pratique.internal.classic.jmespath;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.pratique.Fixtures;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.spi.JmesPathFunction;
import dev.pratique.spi.Lookup;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ExpressionTest {
  private static final JsonNode INPUT =
      Fixtures.yaml(
          "{a: {b: 1, none: null}, s: x, l: [{p: 1}, {q: 2}], u: héllo😀, m: {i: [1], j: [2, 3]}}");
  private static final Settings SETTINGS = Settings.defaults();

  private static String search(String text) {
    try {
      return GoText.json(
          new ExpressionCompiler(SETTINGS).compile(text).search(INPUT, Environment.of(SETTINGS)));
    } catch (ExpressionException | AbortException e) {
      return e.getMessage();
    }
  }

  /** Each line is an expression and its result or error. */
  private static Stream<DynamicTest> table(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" => ", 2))
        .map(
            row ->
                dynamicTest(row[0], () -> assertThat(search(row[0])).as(row[0]).isEqualTo(row[1])));
  }

  @TestFactory
  Stream<DynamicTest> dialect() {
    return table(
        """
        a.zz.c => Unknown key "zz" in path
        zz[0] => Unknown key "zz" in path
        a && zz => Unknown key "zz" in path
        zz.[a] => Unknown key "zz" in path
        a.none.c => null
        zz && a => null
        a | zz => null
        zz || 'd' => "d"
        zz[*] => null
        l[*].p => [1]
        l[?q > `1`] => [{"q":2}]
        l[::-1].q => [2]
        l[][p,q] => [[1,null],[null,2]]
        m.[i, zz, j][] => [1,2,3]
        zz.[i, j][] => null
        m.* => [[1],[2,3]]
        {k: zz} => {"k":null}
        !a.b => null
        s < 'y' => null
        abs(s)[] => null
        abs(s)[*] => Invalid type for: x, expected: []jmespath.JpType{"number"}
        s || nothing(a) => "x"
        nothing(a) => unknown function: nothing
        abs(a, a) => incorrect number of args
        a. => SyntaxError: Expected identifier, lbracket, or lbrace
        a# => SyntaxError: Unknown char: '#'
        'open => SyntaxError: Unclosed delimiter: '
        `abc` => invalid JSON: Unrecognized token 'abc': was expecting (JSON String, Number, Array, Object or token 'null', 'true' or 'false')
        """);
  }

  @TestFactory
  Stream<DynamicTest> textAndCollections() {
    return table(
        """
        length(u) => 6
        to_string(`{"b":1.0,"a":2}`) => "{\\"a\\":2,\\"b\\":1}"
        contains(l, `{"p":1}`) => true
        avg(`[]`) => null
        sort_by(`[{"k":1},{"k":"x"}]`, &k) => error in sort_by comparison
        max_by(`[{"k":null}]`, &k) => {"k":null}
        base64_decode('4oJh') => "\\ufffd\\ufffda"
        [type(compare(s, s)), type(items(a, s, u))] => ["number","array"]
        map(&type(@), `["a", 2, null]`) => ["string","number","null"]
        sort_by(`["ccc", "a", "b"]`, &length(@)) => ["a","b","ccc"]
        max_by(`["a", "bb", "cc"]`, &length(@)) => "bb"
        min_by(`[3, "2", 2]`, &to_number(@)) => "2"
        compare('a', 'b') => -1
        compare('a', 'a') == `0` => true
        equal_fold('É', 'é') => true
        replace('aaa', 'a', 'b', `2`) => "bba"
        replace_all('ab', '', '-') => "-a-b-"
        [to_upper('ßé'), to_lower('É')] => ["ßÉ","é"]
        [trim('xxaxyx', 'xy'), trim_prefix('aab', 'a')] => ["a","ab"]
        truncate(u, `2.9`) => "hé"
        split('a,,b,', ',') => ["a","","b",""]
        path_canonicalize('/../a//b/./../c/') => "/a/c"
        pattern_match('1*', `12`) => true
        to_boolean('TRUE') => true
        semver_compare('1.2.3', '>=1.2.0 <2.0.0') => true
        semver_compare('1.2.3', 'abc') => Could not get version from string: "abc"
        image_normalize('nginx') => "docker.io/nginx:latest"
        [is_external_url('http://u@10.1.1.1:8/'), is_external_url('https://192.0.2.1')] => [false,true]
        base64_encode(base64_decode('/w==')) => "/w=="
        base64_decode('YQ') => illegal base64 data at input byte 0
        [md5(''), truncate(sha1(''), `8`), truncate(sha256(''), `8`)] => ["d41d8cd98f00b204e9800998ecf8427e","da39a3ee","e3b0c442"]
        parse_json('[1,]') => invalid JSON: Unexpected character (']' (code 93)): expected a value
        parse_yaml('a: [yes, 010]') => {"a":[true,8]}
        items(a, 'k', 'v') => [{"k":"b","v":1},{"k":"none","v":null}]
        [lookup(l, `1`), lookup(l, `-1`), lookup(a, 'b')] => [{"q":2},null,1]
        [label_match(`{"b":1}`, a), label_match(`{"b":"1"}`, a)] => [true,false]
        object_from_lists(`["a",0.1]`, `[1]`) => {"0.1":null,"a":1}
        regex_match('^1000680001$', `1000680001`) => true
        regex_match('(a{100}){100}', 'a') => error parsing regexp: invalid repeat count: `{100}`
        regex_replace_all('a*', 'baaac', '-') => "-b-c-"
        regex_replace_all('(?P<n>a)', 'cat', '$1x|${1}x|$n|$$') => "c|ax|a|$t"
        regex_replace_all_literal('(a)', 'cat', '$1') => "c$1t"
        regex_match('^x-[0-9a-f]{8}(b|c)[0-9]$', random('x-[0-9a-f]{8}(b|c)\\d')) => true
        random('') => no pattern provided
        """);
  }

  @TestFactory
  Stream<DynamicTest> arithmeticAndTime() {
    return table(
        """
        add('1Gi', '512Mi') => "1536Mi"
        add('1h', '5m') => JMESPath function 'add': Types mismatch
        add('x', `1`) => JMESPath function 'add': invalid operand
        subtract('1h', '1s') => "59m59s"
        multiply(`1.5`, '100m') => "150m"
        multiply(`0`, `-1`) => 0
        multiply('1h', `1e9`) => JMESPath function 'multiply': the duration is longer than 292 years
        divide('1', `3`) => "0"
        divide('700m', `3`) => "233m"
        divide('1Gi', '512Mi') => 2
        divide(`1`, `0`) => JMESPath function 'divide': Zero divisor passed
        modulo('1h', '7s') => "2s"
        modulo(`1.5`, `1`) => JMESPath function 'modulo': Non-integer argument(s) passed for modulo
        sum(`["1Ki","1Ki"]`) => "2Ki"
        round(`-2.5`, `0`) => -3
        time_utc('2021-01-02T15:04:05.123-07:00') => "2021-01-02T22:04:05Z"
        time_utc('2021-02-30T15:04:05Z') => parsing time "2021-02-30T15:04:05Z": day out of range
        time_to_cron('2021-01-03T15:04:05-07:00') => "4 15 3 1 0"
        time_add('2021-01-02T15:04:05+02:00', '-36h') => "2021-01-01T03:04:05+02:00"
        time_truncate('2021-01-02T15:04:05Z', '168h') => "2020-12-28T00:00:00Z"
        time_diff('2021-01-02T00:00:00Z', '2021-01-01T00:00:00Z') => "-24h0m0s"
        time_since('Jan _2 2006', 'Jan  2 2021', 'Jan 10 2021') => "192h0m0s"
        time_before('2021-01-02T15:04:05Z', '2021-01-02T15:04:05-01:00') => true
        time_after('2021-01-02T15:04:05Z', '2021-01-02T15:04:05Z') => false
        time_between(time_now(), '2000-01-01T00:00:00Z', '9000-01-01T00:00:00Z') => true
        time_parse('1', '1700000000') => "2023-11-14T22:13:20Z"
        time_parse('02 Jan 06 3:04PM -0700', '02 jan 69 12:04AM +0530') => "1969-01-02T00:04:00+05:30"
        time_parse('2006/01', '2021-01') => parsing time "2021-01" as "2006/01": cannot parse "-01" as "/"
        """);
  }

  @Test
  void limitsEndRunawayExpressions() {
    assertThat(search("(".repeat(100_000) + "a")).contains("(limit: depth)");
    assertThat(search("a" + " == a".repeat(100_000))).contains("(limit: depth)");
    assertThat(search("a" + " | [@]".repeat(100_000))).contains("(limit: depth)");
    assertThat(search("a" + ".[@]".repeat(100_000))).contains("(limit: depth)");
    assertThat(search("a" + " | [@, @]".repeat(60))).contains("(limit: outputSize)");
    assertThat(search("to_string(a" + " | [@, @]".repeat(60) + ")[]"))
        .contains("(limit: outputSize)");
    assertThat(search("s" + " | join('', [@, @])".repeat(60))).contains("(limit: outputSize)");
    assertThat(search("random('((a+)+)+')")).containsPattern("limit: (steps|outputSize)");
  }

  @Test
  void aFlatChainIsOneLevelHoweverLong() {
    assertThat(search("zz || ".repeat(20_000) + "'last'")).isEqualTo(search("'last'"));
    assertThat(search("'x' && ".repeat(20_000) + "'last'")).isEqualTo(search("'last'"));
    assertThat(search("s == 'no' || ".repeat(250) + "s == s")).isEqualTo("true");
  }

  @Test
  void usesTheHostsClockResolverAndFunctions() {
    PolicyEngine engine =
        PolicyEngine.builder()
            .clock(Clock.fixed(Instant.EPOCH, ZoneOffset.ofHours(1)))
            .hostResolver(
                (host, deadline) -> Lookup.found(List.of(InetAddress.getLoopbackAddress())))
            .function(
                JmesPathFunction.of(
                    "twice", 1, in -> IntNode.valueOf(Math.multiplyExact(2, in.get(0).intValue()))))
            .build();
    assertThat(
            engine.query(
                "[time_now(), time_now_utc(), is_external_url('//example.test'), twice(a.b)]",
                INPUT))
        .hasToString("[\"1970-01-01T01:00:00+01:00\",\"1970-01-01T00:00:00Z\",false,2]");
    assertThatThrownBy(() -> engine.query("twice(`2000000000`)[]", INPUT))
        .hasMessageContaining("'twice': integer overflow");
    assertThatThrownBy(() -> engine.query("twice()", INPUT)).hasMessageContaining("twice takes 1");
    assertThat(search("is_external_url('https://example.test')")).contains("`hostResolver`");
  }

  @Test
  void randomTokensGiveAResultOrAnExpressionError() {
    String[] tokens =
        "a l s @ . * [ ] [] [? ( ) { } : , | || && ! == < & 0 -1 `1` 'x' '(' '[' '\\\\' \"q\" length( sort_by( map( regex_replace_all( random( time_parse( divide("
            .split(" ", -1);
    Random random = new Random(7);
    int valid = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(7), 0, tokens.length)
              .mapToObj(n -> tokens[n])
              .collect(Collectors.joining());
      valid += search(text).startsWith("SyntaxError") ? 0 : 1;
    }
    assertThat(valid).isGreaterThan(100);
  }
}
