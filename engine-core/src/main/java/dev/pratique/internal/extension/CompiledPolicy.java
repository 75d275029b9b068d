package dev.pratique.internal.extension;

import dev.pratique.FailurePolicy;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.internal.document.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A policy of any kind, ready to run. The pipeline keeps a namespaced one to its namespace.
 * Immutable.
 */
public final class CompiledPolicy implements Policy, Unit {
  /** Whose words a denial or a warning uses. */
  public enum Dialect {
    /** ClusterPolicy, Policy and the cleanup policies. */
    CLASSIC,
    /**
     * Kyverno's CEL kinds: {@code Policy NAME failed: MESSAGE}. An error denies whatever the
     * failure policy.
     */
    CEL,
    /** Kubernetes' admission policies. The result's property {@code binding} names the binding. */
    KUBERNETES
  }

  private final Manifest manifest;
  private final Dialect dialect;
  private final String kind;
  private final String name;
  private final String qualifiedName;
  private final Optional<String> namespace;
  private final FailurePolicy failurePolicy;
  private final boolean admission;
  private final boolean background;
  private final boolean payloads;
  private final boolean stopsAfterOneRule;
  private final boolean emitsWarnings;
  private final boolean reinvoked;
  private final Function<Instant, Optional<Instant>> schedule;
  private final List<CompiledRule> rules;

  private CompiledPolicy(Builder builder) {
    this.manifest = builder.document.manifest();
    this.dialect = builder.dialect;
    this.kind = builder.document.get("kind").text();
    this.name = builder.document.get("metadata").get("name").text();
    this.namespace =
        builder.namespaced
            ? Optional.of(builder.document.get("metadata").get("namespace").textOr("default"))
            : Optional.empty();
    String stated = builder.document.get("metadata").get("namespace").text();
    this.qualifiedName = (builder.namespaced && !stated.isEmpty()) ? stated + "/" + name : name;
    this.failurePolicy = builder.failurePolicy;
    this.admission = builder.admission;
    this.background = builder.background;
    this.payloads = builder.payloads;
    this.stopsAfterOneRule = builder.stopsAfterOneRule;
    this.emitsWarnings = builder.emitsWarnings;
    this.reinvoked = builder.reinvoked;
    this.schedule = builder.schedule;
    this.rules = builder.rules.stream().map(rule -> rule.build(this)).toList();
  }

  public static Builder builder(Field document, Dialect dialect) {
    return new Builder(document, dialect);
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
  public Manifest manifest() {
    return manifest;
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
    return failurePolicy;
  }

  @Override
  public boolean appliesAtAdmission() {
    return admission;
  }

  @Override
  public boolean appliesInBackground() {
    return background;
  }

  @Override
  public Optional<Instant> nextRun(Instant after) {
    return schedule.apply(after);
  }

  public Dialect dialect() {
    return dialect;
  }

  public boolean takesPayloads() {
    return payloads;
  }

  public boolean stopsAfterOneRule() {
    return stopsAfterOneRule;
  }

  /** Returns whether its mutations run once more if a later policy changes the resource. */
  public boolean isReinvoked() {
    return reinvoked;
  }

  public boolean emitsWarnings() {
    return emitsWarnings;
  }

  @Override
  public String toString() {
    return kind + " " + qualifiedName();
  }

  /**
   * Starts with a cluster-wide policy that fails closed and applies at admission and in the
   * background.
   */
  public static final class Builder {
    private final Field document;
    private final Dialect dialect;
    private final List<CompiledRule.Builder> rules = new ArrayList<>();
    private boolean namespaced;
    private FailurePolicy failurePolicy = FailurePolicy.FAIL;
    private boolean admission = true;
    private boolean background = true;
    private boolean payloads;
    private boolean stopsAfterOneRule;
    private boolean emitsWarnings;
    private boolean reinvoked;
    private Function<Instant, Optional<Instant>> schedule = after -> Optional.empty();

    private Builder(Field document, Dialect dialect) {
      this.document = document;
      this.dialect = dialect;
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

    /** Makes the policy see JSON payloads instead of Kubernetes resources. */
    public Builder payloads(boolean value) {
      payloads = value;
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

    public Builder schedule(Function<Instant, Optional<Instant>> nextRun) {
      schedule = nextRun;
      return this;
    }

    public CompiledPolicy build() {
      return new CompiledPolicy(this);
    }
  }
}
