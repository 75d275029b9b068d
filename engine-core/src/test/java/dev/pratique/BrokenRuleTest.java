package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** One broken rule or policy stops nothing else, and admits nothing unchecked. */
class BrokenRuleTest {
  private static final String SOUND = "name: sound, validate: {message: refused, deny: {}}";
  private static final String BROKEN =
      "name: broken, validate: {pattern: {kind: '{{ request.[ }}'}}";
  private static final String ENFORCE = "validationFailureAction: Enforce";

  private final PolicyStore store = PolicyEngine.create().newStore();

  private PolicyStore.Update put(String specFields, String... rules) {
    return store.put("p", Manifests.text("p.yaml", Reviews.policy("p", specFields, rules)));
  }

  private List<String> results(Request request) {
    return store.current().evaluate(request).results().stream()
        .map(result -> result.rule().name() + " " + result.status())
        .toList();
  }

  private Decision onPod() {
    return store.current().evaluate(Request.create(Reviews.POD));
  }

  @Test
  void theSoundRulesRunAndTheBrokenOneIsAnErrorOnWhatItMatches() {
    PolicyStore.Update update = put(ENFORCE, SOUND, BROKEN);

    assertThat(update.applied()).isFalse();
    assertThat(update.salvaged()).isTrue();
    assertThat(update.diagnostics()).filteredOn(Diagnostic::isError).hasSize(1);
    assertThat(results(Request.create(Reviews.POD))).containsExactly("sound FAIL", "broken ERROR");
    assertThat(results(Request.create("{apiVersion: apps/v1, kind: Deployment}")))
        .containsExactly("autogen-sound FAIL", "autogen-broken ERROR");
    assertThat(results(Request.create("{apiVersion: v1, kind: Service}"))).isEmpty();
    assertThat(onPod().results().get(1).message()).contains("cannot be compiled: p.yaml:2:");
  }

  @Test
  void theErrorFollowsTheActionAndTheFailurePolicy() {
    put(ENFORCE, BROKEN);
    assertThat(onPod().allowed()).isFalse();

    put(ENFORCE + ", failurePolicy: Ignore", BROKEN);
    assertThat(onPod().allowed()).isTrue();

    put("validationFailureAction: Audit", BROKEN);
    assertThat(onPod().allowed()).isTrue();
  }

  @Test
  void aBrokenRuleHoldsUpNoDeletionThatItDoesNotName() {
    put(ENFORCE, BROKEN);
    String leaving =
        "{apiVersion: v1, kind: Pod, metadata: {name: a, deletionTimestamp: t, finalizers: [%s]}}";

    assertThat(results(Request.delete(Reviews.POD))).isEmpty();
    assertThat(results(Request.update(leaving.formatted("x"), leaving.formatted("")))).isEmpty();

    put(ENFORCE, BROKEN + ", match: {resources: {kinds: [Pod], operations: [DELETE]}}");
    assertThat(results(Request.delete(Reviews.POD))).containsExactly("broken ERROR");
  }

  @Test
  void anErrorOutsideTheRulesBearsOnAllOfThem() {
    put("validationFailureActoin: Enforce", SOUND);

    assertThat(results(Request.create(Reviews.POD))).containsExactly("sound ERROR");
  }

  @Test
  void aMisspeltBodyIsStillAnError() {
    put(ENFORCE, SOUND, "name: typo, valdate: {deny: {}}", "name: images, verifyImages: [{x: 1}]");

    assertThat(results(Request.create(Reviews.POD)))
        .containsExactly("sound FAIL", "typo ERROR", "images ERROR");
  }

  @Test
  void aFailedMutationTakesNoResultFromAnotherPolicy() {
    String label = "name: r, mutate: {patchStrategicMerge: {metadata: {labels: {team: '%s'}}}}";
    Decision decision =
        Fixtures.compile(
                Reviews.policy("fails", "", label.formatted("{{ request.object.missing }}"))
                    + Reviews.policy("works", "", label.formatted("shop")))
            .evaluate(Request.create(Reviews.POD));

    assertThat(decision.results())
        .extracting(RuleResult::status)
        .containsExactly(Status.ERROR, Status.PASS);
    assertThat(decision.allowed()).isFalse();
  }
}
