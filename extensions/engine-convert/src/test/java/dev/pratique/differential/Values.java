package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;

/** Values by what they stand for, ordinary ones beside those at the edges. */
final class Values {
  /** Few and alike, so that two picks are often equal or nearly so. */
  static final JsonNode BY_SORT =
      Trees.yaml(
          """
      text: [web, Web, web-1, shop/web:1.4.2, "a,b,,c", " padded ", "", héllo😀, "true", "False", "null", a.b, "10", 'say "a"', <a&b>, 1-5, ß]
      short: [e, web, ",", "", ., " ", é, "1", /, -]
      glob: ["*", "?*", "web*", "*b", "w?b", "*:*", "1*", "*Mi", "??"]
      number: [0, 1, 2, 3, -1, -7, 10, 60, 0.5, 1.5, -2.25, 1024, 3600, 0.001, 999999]
      large: [1000000, 1073741824, 123456789012, 1.0e+21, 1.0e-7]
      index: [0, 1, 2, 5, -1, 1.5]
      numeral: ["0", "1", "2", "10", "-1", "1.5", "0.50", "1e3", "+3", "007", "0x10", ".5", "1024", "60"]
      quantity: [100m, 500m, "1", 1k, 1Ki, 1024Mi, 1Gi, 1.5Gi, 500M, 1G, 0Mi, -1Ki, 1m, "2e3", 10n, 1gi]
      duration: [1s, 60s, 1m, 1h, 60m, 1h30m, 1.5h, 250ms, 0s, -5m, 24h, 1d]
      version: [1.2.3, 1.10.0, 2.0.0, 1.2.3-rc.1, 1.2.3+b7, v1.2.3, "1.2", 0.0.1]
      range: [">=1.2.3", "<2.0.0", ">1.0.0 <1.10.0", "1.2.x", "!1.2.3", "<1.0.0 || >=2.0.0", "=2.0.0", "~1.2", ">= 1.x"]
      flag: [true, false]
      time: ["2024-02-29T23:30:00Z", "2024-03-01T01:30:00+02:00", "1999-12-31T12:00:00.5-08:00", "2031-07-04T00:00:00Z", "2024-03-01", "1709249400"]
      layout: ["2006-01-02T15:04:05Z07:00", "2006-01-02", "Mon Jan _2 15:04:05 2006", "1702691171", ""]
      regex: ["^web", "(\\\\w+)-(\\\\d)", "[a-c]", ".*", "", "(?i)WEB", "^(.*):(.*)$", "\\\\d+", "(", "b|e", "(?P<first>.)"]
      replacement: [x, $1, "$2-$1", $1x, $$, $first, "", $0]
      encoded: [d2Vi, aMOpbGxv, "", d2U=, d2U, "!!"]
      document: ['{"a": [1, 2.50, null]}', '["web", "10"]', "a: b", "- 1\\n- yes", "12", '"web"', "[", "null", "", "a: 0644"]
      path: [/var/log/../run, a//b/./c/, ../a, /.., "", /]
      image: [web, shop/web:1.4.2, "web:", Shop/Web, library/web:latest]
      address: ["http://10.0.0.1/a", "https://192.0.2.7:8443", "http://127.0.0.1", "http://[::1]:80/", "http://172.16.4.4", "http://[2001:db8::1]"]
      texts: [[], [web], [web, db], [db, web, Web], ["1", "10", "2"], ["web*", "?"], [1Gi, 1024Mi], [1h, 30m], [""]]
      numbers: [[], [1], [3, 1, 2], [0.5, -1], [10, 10], [1, 2, 60]]
      mixed: [[1, web], [true, false], [null, web], [[1], [2, [3]]], ["1", 1], [1Gi, 2], [null]]
      records:
      - []
      - [{name: web, size: 2}, {name: db, size: 1}]
      - [{name: b, size: 1, tags: [x, z]}, {name: a, size: 1, tags: []}, {name: c, size: 7}]
      - [{name: web}, {size: 3}]
      - [{name: 1, size: big}]
      labels: [{}, {app: web}, {app: web, tier: front}, {size: 2}, {app: "*"}]
      map: [{},  {app: web}, {app: web, tier: front}, {app: db, size: 2}, {app: {name: web}}, {a.b/c: "1"}]
      """);

  private static final String SCALARS =
      "text text glob number number numeral quantity duration version flag";

  private final Dice dice;

  Values(Dice dice) {
    this.dice = dice;
  }

  JsonNode of(String sort) {
    return dice.element(BY_SORT.required(sort));
  }

  String scalarSort() {
    return dice.word(SCALARS);
  }

  String anySort() {
    return dice.percent(65) ? scalarSort() : dice.word("texts texts numbers mixed records map");
  }

  JsonNode scalar() {
    return of(scalarSort());
  }

  JsonNode any() {
    return dice.percent(4) ? NullNode.getInstance() : of(anySort());
  }
}
