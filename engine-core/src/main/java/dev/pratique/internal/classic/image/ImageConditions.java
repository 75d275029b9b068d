package dev.pratique.internal.classic.image;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A block of conditions in {@code verifyImages}, as engine-image needs it. Immutable. */
public final class ImageConditions {
  private final Conditions conditions;
  private final List<Message> lead;

  private ImageConditions(Conditions conditions, List<Message> lead) {
    this.conditions = conditions;
    this.lead = lead;
  }

  public static ImageConditions compile(ConditionBlock block, TemplateCompiler templates) {
    return new ImageConditions(Conditions.compile(block, templates), List.of());
  }

  /** Compiles conditions with a message that goes before their own. */
  public static ImageConditions compile(
      ConditionBlock block, Field message, TemplateCompiler templates) {
    return new ImageConditions(
        Conditions.compile(block, templates), List.of(Message.compile(message, templates)));
  }

  /** Returns the messages of the conditions that decided, if the block came out this way. */
  public Optional<String> messageIf(boolean holds, Scope scope) {
    Conditions.Answer answer = conditions.evaluate(scope);
    if (answer.holds() != holds) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.concat(lead.stream(), answer.messages().stream())
            .filter(message -> !message.isEmpty())
            .map(message -> Objects.requireNonNullElse(message.renderText(scope), message.text()))
            .collect(Collectors.joining("; ")));
  }
}
