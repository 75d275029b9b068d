package dev.pratique.cel.internal.policy.publish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import dev.pratique.Action;
import dev.pratique.FailurePolicy;
import dev.pratique.Operation;
import dev.pratique.WebhookSettings;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodReferences;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.GeneratingSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.translation.CelSource;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What one of Kyverno's CEL policies asks of its webhook. A selector or a condition is handed to
 * the API server only where it would there hold back no request that the engine would act on, and
 * deny none that the engine would admit.
 */
public final class WebhookRequest implements WebhookSettings {
  private static final Set<String> KNOWN_TO_WEBHOOKS =
      Set.of("object", "oldObject", "request", "authorizer");

  private final String family;
  private final CommonSpec common;
  private final List<PodControllers.Controller> controllers;
  private final boolean sharesConditions;
  private final boolean sharesSelectors;
  private final boolean standsAlone;
  private final Supplier<JsonNode> conditions = Suppliers.memoize(this::writeConditions);

  private WebhookRequest(
      String family,
      CommonSpec common,
      List<PodControllers.Controller> controllers,
      boolean sharesConditions,
      boolean sharesSelectors,
      boolean standsAlone) {
    this.standsAlone = standsAlone;
    this.family = common.namespace().isPresent() ? "n" + family : family;
    this.common = common;
    this.controllers = controllers;
    this.sharesConditions = sharesConditions;
    this.sharesSelectors = sharesSelectors;
  }

  public static WebhookSettings validating(ValidatingSpec spec, Autogen autogen) {
    // The test for a controller reads `object`, which a deletion lacks.
    boolean shares =
        errorsCountAlike(spec)
            && (autogen.controllers().isEmpty() || !seesDeletions(spec.common()));
    return new WebhookRequest("vpol", spec.common(), autogen.controllers(), shares, true, false);
  }

  public static WebhookSettings imageValidating(ValidatingSpec spec, Autogen autogen) {
    return new WebhookRequest(
        "ivpol",
        spec.common(),
        autogen.controllers(),
        errorsCountAlike(spec) && !seesDeletions(spec.common()),
        true,
        false);
  }

  public static WebhookSettings mutating(MutatingSpec spec, Autogen autogen) {
    boolean shares =
        spec.targets() == null && autogen.controllers().isEmpty() && !seesDeletions(spec.common());
    return new WebhookRequest(
        "mpol",
        spec.common(),
        autogen.controllers(),
        shares,
        true,
        spec.autogen().wantsNativePolicy());
  }

  /** A synchronizing policy has to hear of a trigger that stops matching. */
  public static WebhookSettings generating(GeneratingSpec spec) {
    return new WebhookRequest(
        "gpol", spec.common(), List.of(), !spec.synchronize(), !spec.synchronize(), false);
  }

  /**
   * The API server denies on a condition's error under {@code Fail}, also for a policy that only
   * audits.
   */
  private static boolean errorsCountAlike(ValidatingSpec spec) {
    return spec.actions().strictest() == Action.ENFORCE
        || spec.common().failurePolicy() == FailurePolicy.IGNORE;
  }

  private static boolean seesDeletions(CommonSpec common) {
    return common.match().rules().stream()
        .anyMatch(rule -> rule.operations().contains(Operation.DELETE));
  }

  @Override
  public String family() {
    return family;
  }

  @Override
  public boolean standsAlone() {
    return standsAlone;
  }

  @Override
  public OptionalInt timeoutSeconds() {
    return common.timeoutSeconds();
  }

  @Override
  public JsonNode namespaceSelector() {
    return shared(common.match().namespaceSelector(), sharesSelectors);
  }

  /** On a controller the engine tests the template's labels, which the API server cannot. */
  @Override
  public JsonNode objectSelector() {
    return shared(common.match().objectSelector(), controllers.isEmpty());
  }

  private static JsonNode shared(LabelSelector selector, boolean mayBeShared) {
    return mayBeShared && !selector.selectsEverything()
        ? selector.toJson()
        : MissingNode.getInstance();
  }

  @Override
  public JsonNode matchConditions() {
    return conditions.get();
  }

  private JsonNode writeConditions() {
    List<NamedExpression> shared =
        common.matchConditions().stream()
            .filter(
                each ->
                    sharesConditions
                        && References.free(each.expression().text()).stream()
                            .allMatch(use -> KNOWN_TO_WEBHOOKS.contains(use.path().get(0))))
            .toList();
    ArrayNode written = Json.array();
    if (controllers.isEmpty()) {
      shared.forEach(
          each ->
              written
                  .addObject()
                  .put("name", each.name())
                  .put("expression", each.expression().text()));
    } else {
      addGuarded(written, "autogen-", isKind("v1", "Pod"), List.of(), shared);
      AutogenStatus.byConfig(controllers)
          .forEach(
              (config, members) ->
                  addGuarded(
                      written,
                      "autogen-" + config + "-",
                      members.stream()
                          .map(each -> isKind(each.group() + "/v1", each.kind()))
                          .collect(Collectors.joining(" || ")),
                      members.get(0).templatePath(),
                      shared));
    }
    return written.isEmpty() ? MissingNode.getInstance() : written;
  }

  private static void addGuarded(
      ArrayNode written,
      String prefix,
      String guard,
      List<String> templatePath,
      List<NamedExpression> conditions) {
    for (NamedExpression each : conditions) {
      String text =
          PodReferences.SPEC_AND_METADATA.spellOut(each.expression().text(), templatePath);
      written
          .addObject()
          .put("name", prefix + each.name())
          .put("expression", "!(" + guard + ") || " + CelSource.parenthesized(text));
    }
  }

  private static String isKind(String apiVersion, String kind) {
    return "(object.apiVersion == '" + apiVersion + "' && object.kind =='" + kind + "')";
  }
}
