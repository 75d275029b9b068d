package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.stream.Stream;

/** An entry of {@code generate}. */
public sealed interface Generation {
  /** An expression that calls {@code generator.apply}. */
  record ByExpression(CelText expression) implements Generation {
    @Override
    public Stream<CelText> expressions() {
      return Stream.of(expression);
    }
  }

  /** The documents of a YAML template. */
  record ByTemplate(List<TemplateNode> documents, List<CelText> placeholders)
      implements Generation {
    @Override
    public Stream<CelText> expressions() {
      return placeholders.stream();
    }
  }

  Stream<CelText> expressions();

  static Generation read(Field entry) {
    Field template = entry.get("template");
    if (template.isPresent() == entry.get("expression").hasContent()) {
      entry.error(
          template.isPresent() ? Code.CONFLICTING_FIELDS : Code.MISSING_FIELD,
          "an entry of `generate` has either `expression` or `template`",
          "give exactly one of them");
      return new ByTemplate(List.of(), List.of());
    }
    return template.isPresent()
        ? TemplateReader.read(template, CelText.labelOf(entry))
        : new ByExpression(NamedExpression.read(entry).expression());
  }
}
