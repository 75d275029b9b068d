package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * A rule's {@code generate}.
 *
 * @param entries those of its {@code foreach}, or else a single one without a loop
 * @param generateExisting the rule's own flag
 */
public record GenerationSpec(
    Field source,
    List<Entry> entries,
    boolean synchronizes,
    boolean orphansOnPolicyDelete,
    Flag generateExisting)
    implements RuleSpec.Body {
  private static final List<String> FORMS = List.of("data", "clone", "cloneList", LoopSpec.FIELD);

  /** What to generate and where. Each of its texts may hold variables. */
  public record Entry(
      Field source,
      Optional<LoopSpec> loop,
      Field apiVersion,
      Field kind,
      Field namespace,
      Field name,
      Content content) {}

  /** Where the content of a generated resource comes from. */
  public sealed interface Content {}

  /** A tree in the policy. If it was left out, the resource is empty. */
  public record Data(Field tree) implements Content {}

  /** A stored resource of the generated kind. */
  public record Clone(Field source, Field namespace, Field name) implements Content {}

  /** All stored resources of some kinds that a selector picks. The copies keep their names. */
  public record CloneList(
      Field source, TextList kinds, Field namespace, Optional<SelectorSpec> selector)
      implements Content {}

  static GenerationSpec read(Field generate) {
    requireOneForm(generate);
    List<Entry> loops =
        Fields.each(
            generate.get(LoopSpec.FIELD),
            entry -> {
              requireOneForm(entry);
              return entry(entry, Optional.of(LoopSpec.read(entry, 0)));
            });
    return new GenerationSpec(
        generate,
        loops.isEmpty() ? List.of(entry(generate, Optional.empty())) : loops,
        generate.get("synchronize").booleanOr(false),
        generate.get("orphanDownstreamOnPolicyDelete").booleanOr(false),
        Flag.read(generate.get("generateExisting"), false));
  }

  private static void requireOneForm(Field owner) {
    Fields.requireAtMostOne(owner, FORMS, "put it in a rule or an entry of its own");
  }

  private static Entry entry(Field owner, Optional<LoopSpec> loop) {
    return new Entry(
        owner,
        loop,
        owner.get("apiVersion"),
        owner.get("kind"),
        owner.get("namespace"),
        owner.get("name"),
        content(owner));
  }

  private static Content content(Field owner) {
    Field clone = owner.get("clone");
    if (clone.get("name").hasContent()) {
      return new Clone(clone, clone.get("namespace"), clone.get("name"));
    }
    Field list = owner.get("cloneList");
    return list.get("kinds").hasContent()
        ? new CloneList(
            list,
            new TextList(list.get("kinds")),
            list.get("namespace"),
            Fields.ifPresent(list.get("selector"), SelectorSpec::read))
        : new Data(owner.get("data"));
  }
}
