package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.Matcher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule of either dialect, ready to run. Immutable. */
public final class CompiledRule implements Rule {
  private final CompiledPolicy policy;
  private final String name;
  private final @Nullable String originName;
  private final Type type;
  private final Manifest manifest;
  private final String pointer;
  private final JsonNode definition;
  private final Matcher matcher;
  private final ContextBinder context;
  private final List<Guard> guards;
  private final RuleBody body;
  private final ActionSelector action;
  private final boolean allowsExistingViolations;
  private final @Nullable ReportProperties reportProperties;

  private CompiledRule(CompiledPolicy policy, Builder builder) {
    this.policy = policy;
    this.name = builder.name;
    this.originName = builder.originName;
    this.type = builder.type;
    this.manifest = builder.source.manifest();
    this.pointer = builder.source.pointer();
    this.definition = builder.source.json();
    this.matcher = builder.matcher;
    this.context = builder.context;
    this.guards = List.copyOf(builder.guards);
    this.body = builder.body;
    this.action = builder.action;
    this.allowsExistingViolations = builder.allowsExistingViolations;
    this.reportProperties = builder.reportProperties;
  }

  /**
   * Starts a rule whose name is the {@code name} of its source, or empty. It enforces unless told
   * otherwise.
   */
  public static Builder builder(Field source, Type type, Matcher matcher, RuleBody body) {
    return new Builder(source, type, matcher, body);
  }

  @Override
  public CompiledPolicy policy() {
    return policy;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Rule origin() {
    return originName == null
        ? this
        : policy.rules().stream()
            .filter(rule -> rule.name().equals(originName))
            .findFirst()
            .orElse(this);
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public Position position() {
    return manifest.positionOf(pointer);
  }

  @Override
  public JsonNode definition() {
    return definition;
  }

  @Override
  public List<Trigger> triggers() {
    return List.copyOf(matcher.triggers());
  }

  public Matcher matcher() {
    return matcher;
  }

  public ContextBinder context() {
    return context;
  }

  public List<Guard> guards() {
    return guards;
  }

  public RuleBody body() {
    return body;
  }

  public ActionSelector action() {
    return action;
  }

  public boolean allowsExistingViolations() {
    return allowsExistingViolations;
  }

  public @Nullable ReportProperties reportProperties() {
    return reportProperties;
  }

  @Override
  public String toString() {
    return policy.qualifiedName() + (name.isEmpty() ? "" : "/" + name);
  }

  /** A rule that has yet to be given to its policy. */
  public static final class Builder {
    private final Field source;
    private final String name;
    private final Type type;
    private final Matcher matcher;
    private final RuleBody body;
    private final List<Guard> guards = new ArrayList<>();
    private @Nullable String originName;
    private ContextBinder context = ContextBinder.NONE;
    private ActionSelector action = subject -> Action.ENFORCE;
    private boolean allowsExistingViolations;
    private @Nullable ReportProperties reportProperties;

    private Builder(Field source, Type type, Matcher matcher, RuleBody body) {
      this.source = source;
      this.name = source.get("name").text();
      this.type = type;
      this.matcher = matcher;
      this.body = body;
    }

    public Builder generatedFrom(String ruleName) {
      this.originName = ruleName;
      return this;
    }

    public Builder context(ContextBinder entries) {
      this.context = entries;
      return this;
    }

    public Builder guard(Guard guard) {
      guards.add(guard);
      return this;
    }

    public Builder action(ActionSelector selector) {
      this.action = selector;
      return this;
    }

    /** Makes an enforced failure on UPDATE a skip if the old object fails too. */
    public Builder allowExistingViolations(boolean allow) {
      this.allowsExistingViolations = allow;
      return this;
    }

    public Builder reportProperties(ReportProperties properties) {
      this.reportProperties = properties;
      return this;
    }

    CompiledRule build(CompiledPolicy policy) {
      return new CompiledRule(policy, this);
    }
  }
}
