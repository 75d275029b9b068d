package dev.pratique.internal.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationMode;
import dev.pratique.FailurePolicy;
import dev.pratique.Manifest;
import dev.pratique.NativeTranslation;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.WebhookSettings;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.translation.NativeDraft;
import dev.pratique.internal.extension.translation.Translator;
import dev.pratique.internal.value.cron.Cron;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A policy of any kind, ready to run. A namespaced one matches only in its namespace. Immutable.
 */
public final class CompiledPolicy implements Policy, Unit {
  private static final WebhookSettings PLAIN_WEBHOOK = new WebhookSettings() {};

  private final Builder stated;
  private final Semantics semantics;
  private final String kind;
  private final String name;
  private final String qualifiedName;
  private final Optional<String> namespace;
  private final Map<String, String> annotations;
  private final Supplier<String> specDigest;
  private final List<CompiledRule> rules;
  private final boolean isBroken;

  private CompiledPolicy(Builder stated, Semantics semantics, List<Diagnostic> errors) {
    Field metadata = stated.document.get("metadata");
    Field home = metadata.get("namespace");
    this.stated = stated;
    this.semantics = semantics;
    this.isBroken = !errors.isEmpty();
    this.kind = stated.document.get("kind").text();
    this.name = metadata.get("name").text();
    this.namespace = stated.namespaced ? Optional.of(home.textOr("default")) : Optional.empty();
    this.qualifiedName = stated.namespaced && home.hasContent() ? home.text() + "/" + name : name;
    this.annotations = texts(metadata.get("annotations"));
    this.specDigest =
        Suppliers.memoize(
            () ->
                Hashing.sha256()
                    .hashString(JsonText.write(stated.document.get("spec").json()), UTF_8)
                    .toString());
    this.rules = stated.rules.stream().map(rule -> rule.build(this, errors)).toList();
  }

  public static Builder builder(Field document) {
    return new Builder(document);
  }

  /** Returns the policy with each rule that these errors bear on turned into an error. */
  public CompiledPolicy withErrors(List<Diagnostic> errors) {
    return new CompiledPolicy(stated, semantics, errors);
  }

  private static Map<String, String> texts(Field map) {
    Map<String, String> texts = new LinkedHashMap<>();
    map.json()
        .properties()
        .forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText("")));
    return Collections.unmodifiableMap(texts);
  }

  private Field metadata(String field) {
    return stated.document.get("metadata").get(field);
  }

  @Override
  public String apiVersion() {
    return stated.document.get("apiVersion").text();
  }

  @Override
  public String kind() {
    return kind;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<String> namespace() {
    return namespace;
  }

  @Override
  public String qualifiedName() {
    return qualifiedName;
  }

  @Override
  public Map<String, String> labels() {
    return texts(metadata("labels"));
  }

  @Override
  public Map<String, String> annotations() {
    return annotations;
  }

  @Override
  public String uid() {
    return metadata("uid").text();
  }

  @Override
  public Optional<Instant> createdAt() {
    try {
      return Optional.of(Instant.parse(metadata("creationTimestamp").text()));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  @Override
  public String specDigest() {
    return specDigest.get();
  }

  @Override
  public Manifest manifest() {
    return stated.document.manifest();
  }

  @Override
  public List<Rule> rules() {
    return Collections.unmodifiableList(rules);
  }

  public List<CompiledRule> compiledRules() {
    return rules;
  }

  @Override
  public FailurePolicy failurePolicy() {
    return stated.failurePolicy;
  }

  @Override
  public boolean appliesAtAdmission() {
    return stated.admission;
  }

  @Override
  public boolean appliesInBackground() {
    return stated.background;
  }

  @Override
  public boolean appliesToPayloads() {
    return stated.mode != EvaluationMode.KUBERNETES;
  }

  @Override
  public EvaluationMode mode() {
    return stated.mode;
  }

  @Override
  public boolean dependsOnUser() {
    return stated.dependsOnUser;
  }

  @Override
  public Optional<Instant> nextRun(Instant after) {
    return stated.schedule.next(after);
  }

  @Override
  public WebhookSettings webhook() {
    return stated.webhook;
  }

  @Override
  public JsonNode autogenStatus() {
    return stated.autogenStatus.get();
  }

  @Override
  public String reportSource() {
    return semantics.reportSource();
  }

  @Override
  public Optional<String> deprecation() {
    return semantics.deprecation(this);
  }

  @Override
  public List<Diagnostic> checkEditOf(Policy earlier) {
    return semantics.checkEdit(earlier, this);
  }

  /** Translates the policy, given the documents that are attached to its rules. */
  public NativeTranslation translate(List<Attachment> attachments, Instant now) {
    NativeDraft draft = new NativeDraft(attachments, now);
    draft.refuseIf(isBroken, "the policy has an error");
    draft.refuseIf(stated.namespaced, "a namespaced policy may not become a cluster-wide object");
    draft.refuseIf(
        !appliesAtAdmission() || appliesToPayloads(), "the policy does not run at admission");
    for (Attachment attachment : attachments) {
      if (attachment instanceof ConfinedExemption confined) {
        draft.refuse(
            "exception `%s` reaches only namespace `%s`, so it may not become part of a cluster-wide object"
                .formatted(confined.exemption().name(), confined.namespace()));
      }
    }
    stated.translator.translate(draft);
    return draft.finish();
  }

  public Semantics semantics() {
    return semantics;
  }

  /** Returns whether the first rule of a stage that passes or fails is the last to run. */
  public boolean stopsAfterOneRule() {
    return stated.stopsAfterOneRule;
  }

  /** Returns whether its mutations run once more if a later policy changes the resource. */
  public boolean isReinvoked() {
    return stated.reinvoked;
  }

  public boolean emitsWarnings() {
    return stated.emitsWarnings;
  }

  @Override
  public String toString() {
    return kind + " " + qualifiedName;
  }

  /**
   * Starts with a cluster-wide policy that fails closed and applies at admission and in the
   * background. Its {@link PolicyKind} builds it, after which it must not be changed.
   */
  public static final class Builder {
    private final Field document;
    private final List<CompiledRule.Builder> rules = new ArrayList<>();
    private boolean namespaced;
    private FailurePolicy failurePolicy = FailurePolicy.FAIL;
    private boolean admission = true;
    private boolean background = true;
    private EvaluationMode mode = EvaluationMode.KUBERNETES;
    private boolean dependsOnUser = true;
    private boolean stopsAfterOneRule;
    private boolean emitsWarnings;
    private boolean reinvoked;
    private Cron schedule = after -> Optional.empty();
    private WebhookSettings webhook = PLAIN_WEBHOOK;
    private Supplier<JsonNode> autogenStatus = Json::object;

    private Translator translator = Translator.NONE;

    private Builder(Field document) {
      this.document = document;
    }

    public Builder rule(CompiledRule.Builder rule) {
      rules.add(rule);
      return this;
    }

    public Builder namespaced(boolean value) {
      namespaced = value;
      return this;
    }

    /** Reads {@code Fail} or {@code Ignore}; anything else is {@code Fail}. */
    public Builder failurePolicy(String value) {
      failurePolicy = value.equals("Ignore") ? FailurePolicy.IGNORE : FailurePolicy.FAIL;
      return this;
    }

    public Builder admission(boolean value) {
      admission = value;
      return this;
    }

    public Builder background(boolean value) {
      background = value;
      return this;
    }

    public Builder mode(EvaluationMode value) {
      mode = value;
      return this;
    }

    /** Says whether a result may depend on who asks, which is assumed otherwise. */
    public Builder dependsOnUser(boolean value) {
      dependsOnUser = value;
      return this;
    }

    public Builder stopAfterOneRule(boolean value) {
      stopsAfterOneRule = value;
      return this;
    }

    public Builder reinvoke(boolean value) {
      reinvoked = value;
      return this;
    }

    public Builder emitWarnings(boolean value) {
      emitsWarnings = value;
      return this;
    }

    /** Reads a {@code schedule} field, and reports it if it is malformed. */
    public Builder schedule(Field cron) {
      try {
        schedule = Cron.parse(cron.text());
      } catch (IllegalArgumentException e) {
        if (cron.json().isTextual()) {
          cron.error(
              Code.INVALID_SCHEDULE,
              "the schedule is not in cron format: " + e.getMessage(),
              "write minute, hour, day of the month, month and day of the week, as in `*/5 * * * *`");
        }
      }
      return this;
    }

    public Builder webhook(WebhookSettings settings) {
      webhook = settings;
      return this;
    }

    public Builder autogenStatus(Supplier<JsonNode> status) {
      autogenStatus = status;
      return this;
    }

    public Builder translator(Translator value) {
      translator = value;
      return this;
    }

    CompiledPolicy build(Semantics semantics) {
      return new CompiledPolicy(this, semantics, List.of());
    }
  }
}
