package dev.pratique.convert.internal.validate;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.query.RequestView;
import dev.pratique.convert.internal.value.Reads;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Carries over the CEL that a classic policy holds already. */
public final class WrittenCel {
  private WrittenCel() {}

  static List<Validation> validations(CelSpec cel, Field message, RequestView view) {
    if (cel.paramKind().isPresent()) {
      throw UnconvertibleException.at(
          cel.paramKind().get().source(),
          "a ValidatingPolicy has no `params`",
          "read the resource with `resource.Get` in a variable, by hand");
    }
    for (CelSpec.NamedExpression variable : cel.variables()) {
      String name = variable.name().text();
      if (!view.draft()
          .variables()
          .named(name, of(variable.expression(), view))
          .text()
          .equals("variables." + name)) {
        throw UnconvertibleException.at(
            variable.name(),
            "the converted policy needs the name `" + name + "` itself",
            "rename the variable");
      }
    }
    List<Validation> validations = new ArrayList<>();
    for (CelSpec.Validation each : cel.expressions()) {
      String text =
          each.message()
              .textOr(message.textOr("failed expression: " + each.expression().text().strip()));
      Map<String, String> extras = new LinkedHashMap<>();
      if (each.messageExpression().hasContent()) {
        extras.put("message", text);
      }
      if (each.reason().hasContent()) {
        extras.put("reason", each.reason().text());
      }
      validations.add(
          new Validation(
              of(each.expression(), view),
              each.messageExpression().hasContent()
                  ? of(each.messageExpression(), view)
                  : Cel.of(text),
              extras));
    }
    return validations;
  }

  /** Returns an expression, with its paths into a Pod leading to the template as autogen's did. */
  public static Cel of(Field expression, RequestView view) {
    String text = expression.text();
    notePaths(text, view);
    if (view.controllers().isEmpty()) {
      return Cel.written(text);
    }
    String inPod = "\\b(?:request\\.)?%s(?=\\.spec\\b|\\.metadata\\b(?!\\.namespace))";
    String redirected =
        text.replaceAll(inPod.formatted("object"), view.newSubject().plain().text());
    return Cel.written(
        text.contains("oldObject.")
            ? redirected.replaceAll(inPod.formatted("oldObject"), view.oldSubject().plain().text())
            : redirected);
  }

  /** Tells the self-check which fields and texts an expression names. */
  private static void notePaths(String text, RequestView view) {
    Set<String> words = Set.copyOf(Splitter.onPattern("\\W+").splitToList(text));
    List<String> quoted = Splitter.onPattern("['\"]").splitToList(text);
    List<String> literals =
        IntStream.range(0, quoted.size()).filter(i -> i % 2 == 1).mapToObj(quoted::get).toList();
    Reads reads = view.draft().reads();
    visit(view.controllers().isEmpty() ? reads.object() : reads.pod(), words, literals);
  }

  private static void visit(Shape shape, Set<String> words, List<String> literals) {
    if (shape.isList()) {
      visit(shape.element(), words, literals);
    } else if (shape.type().schema().isMap()) {
      literals.stream()
          .filter(key -> !key.isEmpty())
          .limit(2)
          .forEach(key -> visit(shape.field(key), words, literals));
    } else if (shape.type().is(Type.Sort.MAP)) {
      shape.type().schema().fieldNames().stream()
          .filter(words::contains)
          .forEach(name -> visit(shape.field(name), words, literals));
    } else {
      literals.forEach(each -> shape.addSample(TextNode.valueOf(each)));
    }
  }
}
