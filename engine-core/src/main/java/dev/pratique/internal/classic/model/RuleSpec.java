package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One rule of a policy.
 *
 * @param imageExtractors the entries for each kind, in the order written
 * @param reportProperties a map of texts
 */
public record RuleSpec(
    Field source,
    Field name,
    MatchBlock match,
    MatchBlock exclude,
    List<ContextEntry> context,
    ConditionBlock preconditions,
    Field celPreconditionList,
    List<CelSpec.NamedExpression> celPreconditions,
    Field imageExtractorMap,
    List<ImageExtractorSpec> imageExtractors,
    Field reportProperties,
    boolean skipsBackgroundRequests,
    Body body) {
  private static final List<String> BODIES =
      List.of("validate", "mutate", "generate", "verifyImages");

  /** What a rule does. */
  public sealed interface Body
      permits ValidationSpec, MutationSpec, GenerationSpec, ImageVerification, NoBody {}

  /** A rule's {@code verifyImages}. */
  public record ImageVerification(Field source, List<ImageCheckSpec> checks) implements Body {}

  /** The body of a rule that does nothing, which reading has reported as an error. */
  public record NoBody() implements Body {}

  public static RuleSpec read(Field rule) {
    Field celPreconditions = rule.get("celPreconditions");
    Field extractors = rule.get("imageExtractors");
    return new RuleSpec(
        rule,
        rule.get("name"),
        MatchBlock.read(rule.get("match")),
        MatchBlock.read(rule.get("exclude")),
        ContextEntry.readAll(rule),
        ConditionBlock.readPreconditions(rule),
        celPreconditions,
        Fields.each(celPreconditions, CelSpec.NamedExpression::read),
        extractors,
        ImageExtractorSpec.readAll(extractors),
        rule.get("reportProperties"),
        rule.get("skipBackgroundRequests").booleanOr(true),
        body(rule));
  }

  private static Body body(Field rule) {
    Fields.requireAtMostOne(rule, BODIES, "put it in a rule of its own");
    if (rule.get("validate").hasContent()) {
      return ValidationSpec.read(rule.get("validate"));
    }
    if (rule.get("mutate").hasContent()) {
      return MutationSpec.read(rule.get("mutate"));
    }
    if (rule.get("generate").hasContent()) {
      return GenerationSpec.read(rule.get("generate"));
    }
    Field images = rule.get("verifyImages");
    if (images.hasContent()) {
      return new ImageVerification(images, Fields.each(images, ImageCheckSpec::read));
    }
    rule.error(
        Code.MISSING_FIELD,
        "the rule does nothing",
        "add one of `validate`, `mutate`, `generate` and `verifyImages`");
    return new NoBody();
  }

  public Optional<ValidationSpec> validation() {
    return body instanceof ValidationSpec validation ? Optional.of(validation) : Optional.empty();
  }

  public Optional<MutationSpec> mutation() {
    return body instanceof MutationSpec mutation ? Optional.of(mutation) : Optional.empty();
  }

  public Optional<GenerationSpec> generation() {
    return body instanceof GenerationSpec generation ? Optional.of(generation) : Optional.empty();
  }

  /** Returns the entries of {@code verifyImages}; none for any other type of rule. */
  public List<ImageCheckSpec> imageChecks() {
    return body instanceof ImageVerification images ? images.checks() : List.of();
  }

  /** Returns what the rule validates with, if that is of the given type. */
  public <T extends CheckSpec> Optional<T> check(Class<T> type) {
    return validation().map(ValidationSpec::check).filter(type::isInstance).map(type::cast);
  }

  /** Returns whether the rule mutates other resources than the requested one. */
  public boolean hasTargets() {
    return body instanceof MutationSpec mutation && !mutation.targets().isEmpty();
  }

  /** Returns all the rule's loops, whatever its type, each before those nested in it. */
  public List<LoopSpec> loops() {
    List<LoopSpec> loops = new ArrayList<>();
    validation().ifPresent(validation -> addLoops(validation.check(), loops));
    mutation().ifPresent(mutation -> addLoops(mutation.patch(), loops));
    generation()
        .ifPresent(
            generation ->
                generation.entries().forEach(entry -> entry.loop().ifPresent(loops::add)));
    return loops;
  }

  private static void addLoops(CheckSpec check, List<LoopSpec> loops) {
    if (check instanceof CheckSpec.ForEach each) {
      for (CheckSpec.ForEach.Entry entry : each.entries()) {
        loops.add(entry.loop());
        addLoops(entry.body(), loops);
      }
    }
  }

  private static void addLoops(PatchSpec patch, List<LoopSpec> loops) {
    if (patch instanceof PatchSpec.ForEach each) {
      for (PatchSpec.ForEach.Entry entry : each.entries()) {
        loops.add(entry.loop());
        addLoops(entry.body(), loops);
      }
    }
  }
}
