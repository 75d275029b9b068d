package dev.pratique.internal.extension;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.BackgroundSettings;
import dev.pratique.Diagnostic;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule of any kind of policy, ready to run. Immutable. */
public final class CompiledRule implements Rule {
  private static final BackgroundSettings PLAIN_BACKGROUND = new BackgroundSettings() {};

  private final CompiledPolicy policy;
  private final Builder stated;
  private final Matcher matcher;
  private final RuleBody body;

  private CompiledRule(CompiledPolicy policy, Builder stated, RuleBody body) {
    this.policy = policy;
    this.stated = stated;
    this.matcher = stated.matcher;
    this.body = body;
  }

  /**
   * Starts a rule whose name is the {@code name} of its source, or empty. It enforces unless told
   * otherwise. A rule that verifies images needs an {@link
   * dev.pratique.internal.extension.ImageBody}.
   */
  public static Builder builder(Field source, Type type, Matcher matcher, RuleBody body) {
    return new Builder(source, type, matcher, body);
  }

  /** Returns whether the rule is about a request, and tells the trace why. */
  public boolean matches(Subject subject) {
    Optional<String> namespace = policy.namespace();
    if (namespace.isPresent() && !namespace.get().equals(subject.namespace())) {
      subject
          .environment()
          .trace()
          .step(
              Explanation.Kind.MATCH,
              "the policy is confined to namespace %v, and the resource is in %v",
              TextNode.valueOf(namespace.get()),
              TextNode.valueOf(subject.namespace()));
      return false;
    }
    return matcher.matches(subject);
  }

  @Override
  public CompiledPolicy policy() {
    return policy;
  }

  @Override
  public String name() {
    return stated.name;
  }

  @Override
  public Rule origin() {
    return stated.originName == null
        ? this
        : policy.rules().stream()
            .filter(rule -> rule.name().equals(stated.originName))
            .findFirst()
            .orElse(this);
  }

  @Override
  public Type type() {
    return stated.type;
  }

  @Override
  public Position position() {
    return stated.source.position();
  }

  @Override
  public List<Trigger> triggers() {
    return List.copyOf(matcher.triggers());
  }

  @Override
  public List<Trigger> writtenTriggers() {
    return stated.originName == null ? List.copyOf(matcher.writtenTriggers()) : List.of();
  }

  @Override
  public boolean appliesAtAdmission() {
    return policy.appliesAtAdmission() && !background().mutatesScannedResource();
  }

  @Override
  public boolean isScanned() {
    return policy.appliesInBackground() && stated.scanned;
  }

  @Override
  public boolean mayAudit() {
    return type() == Type.VALIDATE && stated.action.mayAudit();
  }

  @Override
  public boolean canPass() {
    return stated.canPass;
  }

  @Override
  public BackgroundSettings background() {
    return stated.background;
  }

  @Override
  public List<Position> checks() {
    return stated.checks.stream().map(Field::position).toList();
  }

  /** Returns whether the rule names DELETE among its operations. */
  public boolean listsDeletion() {
    return matcher.triggers().stream()
        .anyMatch(trigger -> trigger.operations().contains(Operation.DELETE));
  }

  public Matcher matcher() {
    return matcher;
  }

  public RuleBody body() {
    return body;
  }

  public ActionSelector action() {
    return stated.action;
  }

  @Override
  public String toString() {
    return policy.qualifiedName() + (name().isEmpty() ? "" : "/" + name());
  }

  /** A rule that has yet to be given to its policy, after which it must not be changed. */
  public static final class Builder {
    private final Field source;
    private final String name;
    private final Type type;
    private final Matcher matcher;
    private final RuleBody body;
    private @Nullable String originName;
    private ActionSelector action = ActionSelector.always(Action.ENFORCE);
    private BackgroundSettings background = PLAIN_BACKGROUND;
    private boolean scanned;
    private boolean canPass = true;
    private List<Field> checks = List.of();

    private Builder(Field source, Type type, Matcher matcher, RuleBody body) {
      this.source = source;
      this.name = source.get("name").text();
      this.type = type;
      this.matcher = matcher;
      this.body = body;
      this.scanned = type == Type.VALIDATE || type == Type.VERIFY_IMAGES;
    }

    public Builder generatedFrom(String ruleName) {
      originName = ruleName;
      return this;
    }

    public Builder action(ActionSelector selector) {
      action = selector;
      return this;
    }

    public Builder background(BackgroundSettings settings) {
      background = settings;
      return this;
    }

    /** Says whether scans report on the rule; by default they do if it validates or verifies. */
    public Builder scanned(boolean value) {
      scanned = value;
      return this;
    }

    public Builder checks(List<Field> written) {
      checks = written;
      return this;
    }

    public Builder canPass(boolean value) {
      canPass = value;
      return this;
    }

    /** An error that lies in no rule bears on all of them. */
    CompiledRule build(CompiledPolicy policy, List<Diagnostic> errors) {
      String written = requireNonNullElse(originName, name);
      for (Diagnostic error : errors) {
        if (name.isEmpty() || error.rule().map(written::equals).orElse(true)) {
          return new CompiledRule(policy, this, new BrokenBody(error));
        }
      }
      return new CompiledRule(policy, this, body);
    }
  }
}
