package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A block with {@code any} and {@code all}, or a bare list, which means {@code all}. A block that
 * is missing or empty holds, but an empty {@code any} does not. Immutable.
 */
public final class Conditions {
  private final @Nullable List<Condition> any;
  private final List<Condition> all;
  private final boolean isBareList;

  private Conditions(@Nullable List<Condition> any, List<Condition> all, boolean isBareList) {
    this.any = any;
    this.all = all;
    this.isBareList = isBareList;
  }

  public static Conditions compile(ConditionBlock block, TemplateCompiler templates) {
    String name = block.source().key();
    return new Conditions(
        block.any().map(any -> compileList(any, name + ".any", templates)).orElse(null),
        compileList(block.all(), block.isBareList() ? name : name + ".all", templates),
        block.isBareList());
  }

  private static List<Condition> compileList(
      List<ConditionSpec> list, String place, TemplateCompiler templates) {
    List<Condition> conditions = new ArrayList<>();
    for (ConditionSpec condition : list) {
      conditions.add(new Condition(condition, place + "[" + conditions.size() + "]", templates));
    }
    return conditions;
  }

  /** Returns whether the block holds; throws {@link EvaluationException} if a variable fails. */
  public boolean test(Scope scope) {
    return evaluate(scope).holds();
  }

  /**
   * Does what {@link #test} does, and tells which conditions decided. Each list stops at the first
   * that settles it, but {@code all} is evaluated whatever {@code any} gave.
   */
  public Answer evaluate(Scope scope) {
    Evidence evidence = null;
    int firstTrue = 0;
    while (any != null
        && firstTrue < any.size()
        && (evidence = any.get(firstTrue).check(scope)) == null) {
      firstTrue++;
    }
    int firstFalse = 0;
    for (; firstFalse < all.size(); firstFalse++) {
      Evidence held = all.get(firstFalse).check(scope);
      if (held == null) {
        break;
      }
      evidence = any == null ? held : evidence;
    }
    return new Answer(firstTrue, firstFalse, evidence);
  }

  /**
   * Does what {@link #test} does, but a condition that reads a key which is not there is false if
   * it would be so for an empty text. Otherwise that is still an error, since leaving the field out
   * would be a way past the rule.
   */
  public boolean testOnOptionalFields(Scope scope) {
    boolean anyHolds = any == null;
    for (int i = 0; any != null && !anyHolds && i < any.size(); i++) {
      anyHolds = holdsIfPresent(any.get(i), scope);
    }
    for (int i = 0; anyHolds && i < all.size(); i++) {
      if (!holdsIfPresent(all.get(i), scope)) {
        return false;
      }
    }
    return anyHolds;
  }

  private static boolean holdsIfPresent(Condition condition, Scope scope) {
    try {
      return condition.check(scope) != null;
    } catch (MissingKeyException e) {
      if (condition.holdsForEmptyText(scope)) {
        throw e;
      }
      scope
          .environment()
          .trace()
          .step(
              Explanation.Kind.CONDITION,
              "the condition does not hold: %v",
              TextNode.valueOf(e.getMessage()));
      return false;
    }
  }

  public boolean isEmpty() {
    return any == null && all.isEmpty();
  }

  /** Returns what makes each of the conditions hold that does. */
  public List<Culprit> culprits(Scope scope) {
    List<List<Culprit>> tests = new ArrayList<>();
    all.forEach(condition -> tests.add(condition.culprits(scope)));
    if (any != null) {
      tests.add(Culprit.ofAny(any.stream().map(each -> each.culprits(scope)).toList()));
    }
    return Culprit.ofAll(tests);
  }

  /** Whether a block holds, and why. */
  public final class Answer {
    private final int firstTrueOfAny;
    private final int firstFalseOfAll;
    private final @Nullable Evidence evidence;

    private Answer(int firstTrueOfAny, int firstFalseOfAll, @Nullable Evidence evidence) {
      this.firstTrueOfAny = firstTrueOfAny;
      this.firstFalseOfAll = firstFalseOfAll;
      this.evidence = evidence;
    }

    public boolean holds() {
      return (any == null || firstTrueOfAny < any.size()) && firstFalseOfAll == all.size();
    }

    /** Returns the condition of {@code any} that held, or else the last of {@code all}. */
    public @Nullable Evidence evidence() {
      return evidence;
    }

    /** Returns the messages of the conditions that decided, as written; empty if they have none. */
    public String message() {
      StringJoiner text = new StringJoiner(separator());
      messages().forEach(message -> text.add(message.text()));
      return text.toString();
    }

    /** Returns the parts of {@link #message}. */
    public List<Message> messages() {
      List<Condition> deciding = new ArrayList<>();
      if (holds()) {
        if (any != null) {
          deciding.add(any.get(firstTrueOfAny));
        }
        deciding.addAll(all);
      } else {
        if (any != null) {
          deciding.addAll(any.subList(0, firstTrueOfAny));
        }
        if (firstFalseOfAll < all.size()) {
          deciding.add(all.get(firstFalseOfAll));
        }
      }
      List<Message> messages = new ArrayList<>();
      for (Condition condition : deciding) {
        if (!condition.message.isEmpty()) {
          messages.add(condition.message);
        }
      }
      return messages;
    }

    /** Returns what stands between the parts of {@link #message}. */
    public String separator() {
      return isBareList ? ";" : "; ";
    }
  }
}
