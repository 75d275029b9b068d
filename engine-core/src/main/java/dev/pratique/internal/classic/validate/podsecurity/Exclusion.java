package dev.pratique.internal.classic.validate.podsecurity;

import static java.util.Objects.requireNonNull;

import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * One entry of {@code podSecurity.exclude}, or of an exception's {@code podSecurity}. With images
 * it is about their containers, and without about the Pod's own fields. Immutable.
 */
public final class Exclusion {
  /** A policy exception that excludes controls instead of lifting the rule. */
  public interface Source {
    String qualifiedName();

    List<Exclusion> exclusions();
  }

  private final String controlName;
  private final List<Wildcard> images;
  private final String restrictedField;
  private final List<Wildcard> values;

  private Exclusion(PodSecuritySpec.ControlExclusion entry) {
    this.controlName = entry.controlName().text();
    this.images = Wildcard.all(entry.images().values());
    this.restrictedField = entry.restrictedField().text();
    this.values = Wildcard.all(entry.values().values());
  }

  public static List<Exclusion> compile(List<PodSecuritySpec.ControlExclusion> list) {
    return list.stream().map(Exclusion::new).toList();
  }

  /** Removes what this excuses from the findings of a control. */
  void apply(Control control, Pod pod, int minor, List<FieldFinding> findings, Budget budget) {
    if (!control.controlName.equals(controlName)) {
      return;
    }
    budget.spend(findings.size());
    // The last finding takes the place of a removed one, as in remove(), without a search for it.
    IdentityHashMap<FieldFinding, Integer> places = new IdentityHashMap<>();
    findings.forEach(finding -> places.put(finding, places.size()));
    for (FieldFinding finding : List.copyOf(findings)) {
      if (reaches(finding.holder()) && excuses(finding)) {
        int place = requireNonNull(places.get(finding));
        places.put(findings.get(findings.size() - 1), place);
        remove(findings, place);
      }
    }
    if (images.isEmpty()) {
      excuseInheritedSetting(control, pod, minor, findings);
    }
  }

  /**
   * A setting that a container would inherit is partly the Pod's. Kyverno excuses it for the first
   * ordinary container, and no other.
   */
  private void excuseInheritedSetting(
      Control control, Pod pod, int minor, List<FieldFinding> findings) {
    List<FieldFinding> inherited = new ArrayList<>();
    control.inspect(pod.withBlankContainer(), minor, inherited);
    for (FieldFinding blank : inherited) {
      if (blank.holder().isContainer() && excuses(blank)) {
        int index =
            findings.stream()
                .map(FieldFinding::restrictedField)
                .toList()
                .indexOf(blank.restrictedField());
        if (index >= 0) {
          remove(findings, index);
        }
      }
    }
  }

  private boolean reaches(Holder holder) {
    return holder.isContainer() ? Wildcard.anyMatches(images, holder.image()) : images.isEmpty();
  }

  private boolean excuses(FieldFinding finding) {
    if (!restrictedField.isEmpty() && !restrictedField.equals(finding.restrictedField())) {
      return false;
    }
    return values.isEmpty()
        || finding.values().stream().allMatch(value -> Wildcard.anyMatches(values, value));
  }

  /** The last finding takes the place, which gives the order of Kyverno's message. */
  private static void remove(List<FieldFinding> findings, int index) {
    FieldFinding last = findings.remove(findings.size() - 1);
    if (index < findings.size()) {
      findings.set(index, last);
    }
  }
}
