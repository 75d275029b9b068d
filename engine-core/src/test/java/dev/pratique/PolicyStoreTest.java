package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PolicyStoreTest {
  private final PolicyStore store = PolicyEngine.create().newStore();

  private static String says(String name, Object message) {
    return Reviews.policy(name, "", "name: r, validate: {message: '" + message + "', deny: {}}");
  }

  private List<String> messages() {
    return store.current().evaluate(Request.create(Reviews.POD)).results().stream()
        .map(RuleResult::message)
        .toList();
  }

  @Test
  void policiesAreAddedReplacedAndRemovedAndRunInKeyOrder() {
    store.put("b", Manifests.text(says("b", "second")));
    store.put("a", Manifests.text(says("a", "first")));
    assertThat(messages()).containsExactly("first", "second");

    store.put("b", Manifests.text(says("b", "replaced")));
    assertThat(store.remove("a")).isTrue();
    assertThat(store.remove("a")).isFalse();
    assertThat(messages()).containsExactly("replaced");
  }

  @Test
  void onlyAChangedDocumentIsCompiled() {
    store.put("other", Manifests.text(says("other", 1)));
    store.put("file", Manifests.text(says("same", 1) + says("changed", 1)));
    List<Policy> before = store.current().policies();

    store.put("file", Manifests.text(says("same", 1) + says("changed", 2)));

    List<Policy> after = store.current().policies();
    assertThat(IntStream.range(0, 3).mapToObj(i -> after.get(i).equals(before.get(i))))
        .containsExactly(true, false, true);
  }

  @Test
  void aBrokenUpdateLeavesTheLastGoodVersionInForceAndSaysSo() {
    store.put("p", Manifests.text(says("p", "good")));

    PolicyStore.Update update =
        store.put(
            "p",
            Manifests.text(
                Reviews.policy(
                    "p", "", "name: r, validate: {pattern: {kind: '{{ request.[ }}'}}")));

    assertThat(update.applied()).isFalse();
    assertThat(update.keptPrevious()).isTrue();
    assertThat(update.diagnostics()).extracting(Diagnostic::code).contains("invalid-expression");
    assertThat(messages()).containsExactly("good");
    assertThat(store.put("new", Manifests.text("kind: [")).keptPrevious()).isFalse();
  }

  @Test
  void eightThreadsSeeTheOldSetOrTheNewButNeverAMix() throws Exception {
    Function<Integer, Manifests> version =
        number -> Manifests.text(says("a", number) + says("b", number) + says("c", number));
    store.put("all", version.apply(0));
    AtomicBoolean swapping = new AtomicBoolean(true);
    Set<String> versionsSeen = ConcurrentHashMap.newKeySet();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      List<Future<?>> readers =
          IntStream.range(0, 8)
              .<Future<?>>mapToObj(
                  thread ->
                      threads.submit(
                          () -> {
                            while (swapping.get()) {
                              List<String> messages = messages();
                              assertThat(messages).hasSize(3).containsOnly(messages.get(0));
                              versionsSeen.add(messages.get(0));
                            }
                          }))
              .toList();
      for (int number = 1;
          (number <= 200 || versionsSeen.size() < 10) && readers.stream().noneMatch(Future::isDone);
          number++) {
        store.put("all", version.apply(number));
      }
      swapping.set(false);
      for (Future<?> reader : readers) {
        reader.get();
      }
    } finally {
      swapping.set(false);
      threads.shutdown();
    }
    assertThat(versionsSeen).hasSizeGreaterThanOrEqualTo(10);
  }

  @Test
  void anUpdateSaysWhetherItChangedAnything() {
    assertThat(store.put("a", Manifests.text(says("a", 1))).changed()).isTrue();
    PolicySet before = store.current();

    assertThat(store.put("a", Manifests.text(says("a", 1))).changed()).isFalse();
    assertThat(store.current()).isSameAs(before);
  }

  @Test
  void onePolicyUnderTwoKeysIsReported() {
    store.put("a", Manifests.text("a.yaml", says("twin", 1)));

    assertThat(store.put("b", Manifests.text(says("twin", 2))).diagnostics())
        .anyMatch(problem -> problem.message().contains("is also defined at a.yaml"));

    store.remove("a");

    assertThat(store.put("b", Manifests.text(says("twin", 3))).diagnostics())
        .noneMatch(problem -> problem.code().equals("duplicate-name"));
  }

  @Test
  void aSetKeepsItsContentsThoughItIsFirstUsedAfterLaterChanges() {
    List<PolicySet> sets = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      store.put("k" + i, Manifests.text(says("p" + i, i)));
      sets.add(store.current());
    }
    IntStream.range(0, 19).forEach(i -> store.remove("k" + i));

    assertThat(sets.stream().map(set -> set.policies().size()))
        .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
    assertThat(messages()).containsExactly("19");
  }
}
