package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.SchemaTable;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.report.Reports;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A kind of policy, from its schema to its report entry. Only a services file names it. */
public class OwnKindTest {
  private static final String POLICY =
      """
      apiVersion: example.com/v1
      kind: ColourPolicy
      metadata: {name: palette}
      spec:
        allowed: [red, green]
      """;

  /** Allows only some values of the label {@code colour}. */
  public static final class Colours implements Extension, Semantics {
    private static final String SCHEMA =
        """
        colour choice red|green|blue
        colours list colour
        spec object allowed!=colours
        policy object apiVersion=string kind=string metadata!=any spec!=spec
        kind example.com/v1 ColourPolicy policy
        """;

    private record Model(Field document, List<String> allowed) {}

    private record Labelled() implements Matcher {
      @Override
      public boolean matches(Subject subject) {
        return subject.labels().has("colour");
      }

      @Override
      public List<KindTrigger> triggers() {
        return List.of(KindTrigger.EVERYTHING);
      }
    }

    @Override
    public Set<String> groups() {
      return Set.of("example.com");
    }

    @Override
    public List<PolicyKind> kinds(Toolchain toolchain) {
      return List.of(
          PolicyKind.ofPolicies(
              "example.com",
              "ColourPolicy",
              SchemaTable.parse(SCHEMA).schemaOf("example.com", "ColourPolicy"),
              document -> new Model(document, document.get("spec").get("allowed").texts()),
              Colours::compile,
              this));
    }

    private static CompiledPolicy.Builder compile(Model model) {
      RuleBody body =
          context -> {
            String colour = context.subject().labels().path("colour").asText();
            return model.allowed.contains(colour) ? Outcome.pass("fine") : Outcome.fail(colour);
          };
      return CompiledPolicy.builder(model.document)
          .rule(
              CompiledRule.builder(
                  model.document.get("spec"), Rule.Type.VALIDATE, new Labelled(), body));
    }

    @Override
    public String sentence(StagedResult result) {
      return result.policy().name() + " dislikes " + result.message();
    }

    @Override
    public String reportSource() {
      return "Colours";
    }

    @Override
    public String reportedRule(StagedResult result) {
      return "colour";
    }
  }

  private static Decision decide(String colour) {
    return Fixtures.compile(POLICY)
        .evaluate(
            Request.create(
                "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {colour: %s}}}"
                    .formatted(colour)));
  }

  @Test
  void itDecidesAndDeniesInItsOwnWords() {
    assertThat(decide("red").allowed()).isTrue();
    assertThat(decide("blue").denialMessage()).contains("palette dislikes blue");
    assertThat(PolicyEngine.create().compiles("example.com", "ColourPolicy")).isTrue();
  }

  @Test
  void itsResultIsAReportEntryUnderItsOwnNames() {
    JsonNode entry = Reports.policyReports().entry(decide("blue").results().get(0), Instant.EPOCH);

    assertThat(Stream.of("source", "policy", "rule", "result").map(key -> entry.get(key).asText()))
        .containsExactly("Colours", "palette", "colour", "fail");
  }

  @Test
  void itsSchemaGivesDiagnosticsWithPositions() {
    assertThat(Fixtures.diagnostics(POLICY.replace("green", "gren")))
        .singleElement()
        .asString()
        .contains("policy.yaml:5:18", "invalid-value", "try `green`");
    assertThat(Fixtures.diagnostics(POLICY.replace("ColourPolicy", "ColorPolicy")))
        .singleElement()
        .asString()
        .contains("unknown-kind", "try `ColourPolicy`");
  }
}
