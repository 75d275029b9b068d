package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * What a validate rule asks for. A loop's body is a pattern, any pattern, a denial or more loops.
 */
public sealed interface CheckSpec
    permits CheckSpec.Pattern,
        CheckSpec.AnyPattern,
        CheckSpec.Deny,
        CheckSpec.ForEach,
        CheckSpec.Assert,
        PodSecuritySpec,
        CelSpec,
        ManifestsSpec {

  /** Returns the field that names the form, such as {@code pattern}. */
  Field source();

  /** Returns the trees of a {@code pattern} or an {@code anyPattern}; none for any other form. */
  default List<Field> patterns() {
    return List.of();
  }

  /** A tree that the resource has to match. */
  record Pattern(Field source) implements CheckSpec {
    @Override
    public List<Field> patterns() {
      return List.of(source);
    }
  }

  /**
   * Trees of which one has to match. In place of the list there may be a variable that gives it.
   */
  record AnyPattern(Field source) implements CheckSpec {
    @Override
    public List<Field> patterns() {
      return source.elements();
    }
  }

  /** Fails if its conditions hold. */
  record Deny(Field source, ConditionBlock conditions) implements CheckSpec {}

  /** Loops, which run one after the other. */
  record ForEach(Field source, List<Entry> entries) implements CheckSpec {
    /** A loop and what each of its elements is checked with. */
    public record Entry(LoopSpec loop, CheckSpec body) {}
  }

  /** An assertion tree over the request, and its subtrees for the two objects. */
  record Assert(Field source, Field object, Field oldObject) implements CheckSpec {}
}
