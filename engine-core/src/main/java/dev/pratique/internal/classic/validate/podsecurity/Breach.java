package dev.pratique.internal.classic.validate.podsecurity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Violation;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A control that a Pod breaks, and how that is reported.
 *
 * @param findings those that no exclusion has excused so far
 * @param allFindings those before any exclusion, whose images Kyverno reports
 */
record Breach(
    Control control,
    Pod pod,
    List<FieldFinding> findings,
    List<FieldFinding> allFindings,
    String reason) {
  private record BrokenField(String path, String reason) implements Violation {}

  static Breach of(Control control, Pod pod, List<FieldFinding> findings) {
    boolean plural = control == Control.APP_ARMOR && profileCount(findings) > 1;
    return new Breach(
        control, pod, findings, List.copyOf(findings), control.reason + (plural ? "s" : ""));
  }

  private static long profileCount(List<FieldFinding> findings) {
    return findings.stream()
        .map(finding -> finding.isAnnotation() ? finding : finding.values())
        .distinct()
        .count();
  }

  /** Returns this control's part of Kyverno's message. */
  String describe() {
    StringJoiner fields =
        new StringJoiner(", ", "(Forbidden reason: " + reason + ", field error list: [", "])");
    boolean onlyMissing =
        findings.stream().allMatch(found -> found.kind() == FieldFinding.Kind.MISSING);
    for (FieldFinding finding : findings) {
      if (isInMessage(finding, onlyMissing)) {
        fields.add(finding.reportedField(pod) + finding.complaint());
      }
    }
    return fields.toString();
  }

  /** Kyverno names no probe, and no missing seccomp profile beside a forbidden one. */
  private boolean isInMessage(FieldFinding finding, boolean onlyMissing) {
    if (control == Control.RESTRICTED_SECCOMP && finding.kind() == FieldFinding.Kind.MISSING) {
      return onlyMissing;
    }
    return control != Control.PROBE_HOSTS;
  }

  List<? extends Violation> violations() {
    return findings.stream()
        .map(
            finding -> new BrokenField(finding.pointer(pod), reason + ": " + finding.explanation()))
        .toList();
  }

  /**
   * Adds each field at fault, and each value that gives the Pod something that it should not have.
   */
  void addOffences(JsonNode resource, Offences offences) {
    for (FieldFinding finding : findings) {
      Offences there = offences.at(control.id).atPointer(finding.pointer(pod), resource);
      there.addValue(BooleanNode.TRUE);
      boolean isAllOrNothing =
          control == Control.PRIVILEGE_ESCALATION
              || control == Control.NON_ROOT
              || finding.field().endsWith(".drop");
      if (!isAllOrNothing) {
        finding.values().forEach(value -> there.addValue(TextNode.valueOf(value)));
      }
    }
  }

  /** Returns this control's entry in the report property {@code controlsJSON}. */
  ObjectNode toJson(String defaultRegistry) {
    ArrayNode images = Json.array();
    Set<String> faulty = new HashSet<>();
    allFindings.forEach(found -> faulty.add(found.holder().path()));
    for (Holder container : pod.containers()) {
      if (control.reportsImages() && faulty.contains(container.path())) {
        images.add(reference(container, defaultRegistry));
      }
    }
    ObjectNode entry = Json.object().put("ID", control.id).put("Name", control.controlName);
    return images.isEmpty() ? entry.putNull("Images") : entry.set("Images", images);
  }

  private static String reference(Holder container, String defaultRegistry) {
    try {
      return ImageReference.parse(container.image(), defaultRegistry).reference();
    } catch (EvaluationException noImage) {
      return Json.text(container.json(), "name");
    }
  }
}
