package dev.pratique.report;

import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.Status;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest {
  static final Instant TIME = Instant.ofEpochSecond(1000);
  static final String POD =
      "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: default, uid: u-1}}";
  static final String NAMESPACE = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";

  static Decision decide(String annotations, String action, String resource) {
    String policy =
        Fixtures.policy(
                "*", "validate: {failureAction: " + action + ", message: no entry, deny: {}}")
            .replace("{name: p}", "{name: p, annotations: {" + annotations + "}}")
            .replace("\"*\"", "Pod, Namespace");
    return Fixtures.compile(policy).evaluate(Request.create(resource));
  }

  @Test
  void reportsOnAStoredResource() {
    Decision decision =
        decide(
            "policies.kyverno.io/severity: high, policies.kyverno.io/category: Cost", "Audit", POD);
    assertThat(yaml(Manifests.toYaml(Reports.policyReports().forResource(decision, TIME))))
        .isEqualTo(
            yaml(
                """
                apiVersion: wgpolicyk8s.io/v1alpha2
                kind: PolicyReport
                metadata:
                  name: u-1
                  namespace: default
                  ownerReferences: [{apiVersion: v1, kind: Pod, name: web, uid: u-1}]
                scope: {apiVersion: v1, kind: Pod, namespace: default, name: web, uid: u-1}
                summary: {pass: 0, fail: 1, warn: 0, error: 0, skip: 0}
                results:
                - source: kyverno
                  policy: p
                  rule: r
                  category: Cost
                  severity: high
                  timestamp: {seconds: 1000, nanos: 0}
                  result: fail
                  scored: true
                  message: no entry
                  properties: {process: admission review}
                """));
  }

  @Test
  void mergesDecisions() {
    JsonNode report =
        Reports.openReports()
            .merged(
                "all",
                List.of(
                    decide("policies.kyverno.io/severity: dire", "Audit", POD),
                    decide("", "Audit", NAMESPACE)),
                TIME);
    assertThat(report.get("kind").asText()).isEqualTo("ClusterReport");
    assertThat(report.at("/summary/fail").asInt()).isEqualTo(2);
    assertThat(report.at("/results/0").has("severity")).isFalse();
    assertThat(report.at("/results/1/resources"))
        .isEqualTo(yaml("[{apiVersion: v1, kind: Namespace, name: shop}]"));
  }

  @Test
  void turnsUnscoredAndAuditedFailuresIntoWarnings() {
    Reports strict = Reports.policyReports();
    Reports lenient = strict.withAuditAsWarning();
    assertThat(
            strict.status(
                decide("policies.kyverno.io/scored: 'false'", "Enforce", POD).results().get(0)))
        .isEqualTo(Status.WARN);
    assertThat(lenient.status(decide("", "Audit", POD).results().get(0))).isEqualTo(Status.WARN);
    assertThat(lenient.status(decide("", "Enforce", POD).results().get(0))).isEqualTo(Status.FAIL);
  }
}
