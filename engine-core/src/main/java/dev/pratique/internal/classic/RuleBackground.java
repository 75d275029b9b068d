package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.BackgroundSettings;
import dev.pratique.internal.classic.model.Flag;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;

/** What a controller has to know about a classic rule that generates or mutates other resources. */
record RuleBackground(PolicySpec policy, RuleSpec rule, boolean readsOldObject)
    implements BackgroundSettings {

  private record Source(String apiVersion, String kind, String namespace, String name)
      implements CloneSource {}

  static RuleBackground of(PolicySpec policy, RuleSpec rule) {
    return new RuleBackground(
        policy,
        rule,
        mayReadOldObject(rule.source().json())
            || mayReadOldObject(policy.webhook().matchConditionList().json()));
  }

  /** An expression can also get at the old object by taking all of {@code request}. */
  private static boolean mayReadOldObject(JsonNode tree) {
    String text = JsonText.write(tree);
    return text.contains("oldObject")
        || text.replaceAll("request\\.\\w", "").matches("(?s).*\\brequest\\b.*");
  }

  @Override
  public boolean synchronizes() {
    return rule.body() instanceof GenerationSpec generation && generation.synchronizes();
  }

  @Override
  public boolean orphansTargets() {
    return rule.body() instanceof GenerationSpec generation && generation.orphansOnPolicyDelete();
  }

  @Override
  public boolean appliesToExisting() {
    return rule.generation()
        .map(policy::generatesExisting)
        .or(() -> rule.mutation().map(policy::runsOnPolicyUpdate))
        .filter(Flag::isOn)
        .isPresent();
  }

  @Override
  public boolean skipsOwnRequests() {
    return rule.skipsBackgroundRequests();
  }

  @Override
  public boolean usesServerSideApply() {
    return policy.usesServerSideApply();
  }

  @Override
  public List<String> targetKinds() {
    return rule.mutation().stream()
        .flatMap(mutation -> mutation.targets().stream())
        .map(target -> target.kind().text())
        .map(kind -> kind.contains("{{") ? "*" : kind.split("[./]", -1)[0])
        .toList();
  }

  @Override
  public List<CloneSource> cloneSources() {
    List<Source> sources = new ArrayList<>();
    for (GenerationSpec.Entry entry :
        rule.generation().map(GenerationSpec::entries).orElse(List.of())) {
      if (entry.content() instanceof GenerationSpec.Clone clone) {
        sources.add(
            new Source(
                entry.apiVersion().text(),
                entry.kind().text(),
                clone.namespace().text(),
                clone.name().text()));
      } else if (entry.content() instanceof GenerationSpec.CloneList list) {
        for (String kind : list.kinds().values()) {
          int slash = kind.lastIndexOf('/');
          sources.add(
              new Source(
                  kind.substring(0, Math.max(0, slash)),
                  kind.substring(slash + 1),
                  list.namespace().text(),
                  ""));
        }
      }
    }
    return sources.stream()
        .filter(
            source ->
                !(source.apiVersion + source.kind + source.namespace + source.name).contains("{{"))
        .map(CloneSource.class::cast)
        .toList();
  }
}
