package dev.pratique.internal.document.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.internal.document.WrittenText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ListsTest {
  private static final String ALLOW_LIST =
      "apiVersion: example.com/v1\nitems:\n- {host: a}\nkind: AllowList\nmetadata: {name: a}\n";
  private static final String POD = "- apiVersion: v1\n  kind: Pod\n  metadata: {name: a}\n";

  @Test
  void aCustomResourceThatLooksLikeAListStaysWhole() {
    assertThat(Reading.of(ALLOW_LIST).lines()).singleElement().asString().contains("AllowList");
    assertThat(Request.create(ALLOW_LIST).kind()).isEqualTo("AllowList");
    assertThat(Request.create(Manifests.text(ALLOW_LIST).read().get(0).tree()).name())
        .isEqualTo("a");
    assertThat(Request.create(ALLOW_LIST.replace("metadata: {name: a}\n", "")).kind())
        .isEqualTo("AllowList");
  }

  @Test
  void aListOfCustomResourcesIsUnpacked() {
    String list =
        "{apiVersion: a.io/v1, kind: WidgetList, metadata: {continue: ''}, items: [{metadata: {}}]}";
    assertThat(Reading.of(list).lines())
        .containsExactly("{'apiVersion':'a.io/v1','kind':'Widget','metadata':{}}");
    assertThatThrownBy(() -> Request.create(ManifestReader.whole(list).tree()))
        .hasMessageContaining("`WidgetList` is a list of resources");
  }

  @Test
  void manifestsCannotHideAmongTheItemsOfAResource() {
    assertThat(Reading.of(ALLOW_LIST.replace("- {host: a}\n", POD)).documents())
        .extracting(document -> document.tree().get("kind").asText())
        .containsExactly("AllowList", "Pod");
  }

  @Test
  void aCutOffListIsAnErrorAtAnySize() {
    for (int pods : List.of(1, 30_000)) {
      for (Limits limits : List.of(Limits.defaults(), Limits.defaults().withDocumentSize(60))) {
        Manifests text = Manifests.text("a.yaml", "apiVersion: v1\nitems:\n" + POD.repeat(pods));
        assertThat(Reading.of(text, limits).lines())
            .singleElement()
            .asString()
            .startsWith("a.yaml:1:1 error[invalid-yaml] this list has `items` but no `kind`");
      }
    }
  }

  @Test
  void aLongPodListWithSortedKeysGivesPods() {
    String item = "- metadata:\n    name: a\n  spec: {hostPID: true}\n";
    Reading reading =
        Reading.of("apiVersion: v1\nitems:\n" + item.repeat(25_000) + "kind: PodList\n");
    assertThat(reading.problems()).isEmpty();
    assertThat(reading.documents())
        .hasSize(25_000)
        .allMatch(pod -> pod.tree().get("kind").asText().equals("Pod"));
    Manifest last = reading.documents().get(24_999);
    assertThat(last.positionOf("/spec/hostPID")).hasToString("a.yaml:75002:10");
    assertThat(WrittenText.line(last, 75_002)).contains("  spec: {hostPID: true}");
  }

  @Test
  void aLongJsonListOnOneLineKeepsItsColumns() {
    String item = "{\"kind\":\"Pod\",\"a\":\"é\"},";
    Reading reading = Reading.of("{\"items\":[" + item.repeat(60_000) + "null],\"kind\":\"List\"}");
    assertThat(reading.problems()).isEmpty();
    assertThat(reading.documents()).hasSize(60_000);
    assertThat(reading.documents().get(59_999).positionOf("/a").column())
        .isEqualTo(10 + 59_999 * item.length() + 15);
  }

  static Stream<String> texts() {
    String json = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"a\": 1.0}}";
    return Stream.of(
        "apiVersion: v1\nitems:\n@" + POD + POD + "kind: List\n",
        "apiVersion: v1\nitems:\n@" + POD + "- [broken\n" + POD + "kind: List\n",
        "apiVersion: v1\nitems:\n@" + POD + "- a: .inf\nkind: List\n",
        "apiVersion: v1\nitems:\n@" + POD + POD + "kind: List\nitems: []\n",
        "apiVersion: v1\nitems:\n@" + POD + POD + "kind: Lis",
        "kind: PodList\napiVersion: v1\nitems:\n@  -\n    a: |+\n      - x\n\n  - b: \"c\n\n    - d\"\n  -\n",
        "kind: List\nx: &x {p: 1}\nitems:\n@- &y {<<: *x}\n- *y\n- {a: &x 2, b: *x}\n- {a: *x}\n",
        "kind: List\nitems: [\n@{a: 1},\t{b: 😀}, {kind: List, items: [{c: 3}]}]\n",
        "@" + ALLOW_LIST,
        "{\"items\": [~" + json + ",\n\t" + json + ", 1], \"kind\": \"List\"}",
        "{\"items\": [~" + json + "], \"kind\": \"List\"} # a comment",
        "{\"items\": [~" + json + ", " + json.substring(0, 20),
        json + "~" + json + "\n{\"kind\": \"List\", \"items\": [" + json + "]}",
        json + "~\n{\"broken\": \n");
  }

  /** The padding, a comment or spaces, is there both times. Only the limits differ. */
  @ParameterizedTest
  @MethodSource("texts")
  void aResultDoesNotDependOnTheSize(String text) {
    String padded = text.replace("@", "#" + "x".repeat(300) + "\n").replace("~", " ".repeat(300));
    Limits thatMakeItLong = Limits.defaults().withDocumentValues(100);
    assertThat(outcome(padded, thatMakeItLong))
        .isNotEmpty()
        .isEqualTo(outcome(padded, Limits.defaults()));
  }

  private static List<String> outcome(String text, Limits limits) {
    Reading reading = Reading.of(Manifests.text(text + "\n---\nnext: 1"), limits);
    List<String> lines = new ArrayList<>(reading.lines());
    reading.documents().forEach(document -> lines.add(document.positionOf("/kind").toString()));
    return lines;
  }

  @Test
  void partsKnowWhatTheyCannotHoldAndManifestsTheirComments() {
    List<DocumentPart> parts = new ArrayList<>();
    SplittableManifests.split(
        Manifests.text("---\n# Source: a.yaml\nkind: Pod\n---\nkind: \"\\x4eamespace\""),
        Limits.defaults(),
        parts::add);
    assertThat(parts).extracting(part -> part.mayContain("Namespace")).containsExactly(false, true);
    assertThat(WrittenText.leadingComments(parts.get(0).read().get(0)))
        .containsExactly("# Source: a.yaml");
  }
}
