package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.variable.Templates.Constant;
import dev.pratique.internal.classic.variable.Templates.Entry;
import dev.pratique.internal.classic.variable.Templates.Part;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles one value of a policy. Subtrees without variables stay the nodes that they are. */
final class TreeCompiler {
  private final TemplateCompiler compiler;
  private final JsonNode document;
  private final boolean isLenient;
  private int loneVariables;

  TreeCompiler(TemplateCompiler compiler, JsonNode document, boolean isLenient) {
    this.compiler = compiler;
    this.document = document;
    this.isLenient = isLenient;
  }

  Part compileWhole(Field field, Place place) {
    Part whole = compile(field, place);
    return loneVariables > 2 ? new Templates.Bounded(whole) : whole;
  }

  Part compile(Field field, Place place) {
    JsonNode json = field.json();
    if (!hasMarkup(json)) {
      return new Constant(json.isMissingNode() ? NullNode.getInstance() : json);
    }
    if (json.isTextual()) {
      Part text = text(json.textValue(), field, place);
      loneVariables += text instanceof Templates.Whole ? 1 : 0;
      return json instanceof AuthoredText && text instanceof Constant unescaped
          ? new Constant(AuthoredText.mark(unescaped.value()))
          : text;
    }
    return json.isArray() ? list(field, place) : map(field, place);
  }

  private Part list(Field field, Place place) {
    List<Part> elements = new ArrayList<>();
    ArrayNode constants = Json.array();
    for (Field element : field.elements()) {
      Part part = compile(element, place.child(element.key()));
      elements.add(part);
      if (part instanceof Constant constant) {
        constants.add(constant.value());
      }
    }
    return constants.size() == elements.size()
        ? new Constant(constants)
        : new Templates.OfList(List.copyOf(elements));
  }

  private Part map(Field field, Place place) {
    List<Entry> entries = new ArrayList<>();
    ObjectNode constants = Json.object();
    for (Field child : field.entries()) {
      String name = child.key();
      Entry entry = new Entry(name, text(name, child, place), compile(child, place.child(name)));
      entries.add(entry);
      if (entry.key() instanceof Constant key && entry.value() instanceof Constant value) {
        constants.set(key.value().textValue(), value.value());
      }
    }
    return constants.size() == entries.size()
        ? new Constant(constants)
        : new Templates.OfMap(List.copyOf(entries));
  }

  private Part text(String source, Field field, Place place) {
    if (!hasMarkup(source)) {
      return new Constant(TextNode.valueOf(source));
    }
    String resolved;
    try {
      resolved = RelativeReferences.resolve(source, place, document, compiler.limits());
    } catch (EvaluationException e) {
      field.warning(
          Code.INVALID_EXPRESSION,
          "a reference leads to no text, which is an error whenever it is reached: "
              + e.getMessage(),
          "write `\\$(` for a literal `$(`");
      return new Templates.Failing(e.getMessage());
    }
    int most = compiler.limits().documentSize();
    if (field.countCopied(resolved.length() - source.length()) > most) {
      field.error(
          Code.LIMIT_EXCEEDED,
          "references copy more than " + most + " bytes (limit: documentSize)",
          "use a context variable in place of `$( )`");
      return new Constant(TextNode.valueOf(source));
    }
    return textCompiler(field, place).text(scan(resolved, field).asTemplate());
  }

  QuerySyntax scan(String text, Field field) {
    try {
      return VariableScanner.scan(text, compiler.limits());
    } catch (EvaluationException | AbortException e) {
      field.error(Code.INVALID_EXPRESSION, String.valueOf(e.getMessage()), "simplify the text");
      return QuerySyntax.of(text);
    }
  }

  TextCompiler textCompiler(Field field, Place place) {
    return new TextCompiler(
        compiler,
        place,
        (expression, problem, isSyntax) -> {
          String message = "`" + expression.source() + "` ";
          if (!isSyntax) {
            field.warning(
                Code.INVALID_EXPRESSION,
                message + "has a call that always fails: " + problem.getMessage(),
                "check the function's name and its number of arguments");
            return;
          }
          message += "is not valid JMESPath: " + problem.getMessage();
          String help =
              "put a key with `-`, `.` or `/` in double quotes; write `\\{{` for a literal `{{`";
          if (isLenient) {
            field.warning(Code.INVALID_EXPRESSION, message, help);
          } else {
            String first = expression.pieces().get(0);
            int start = Math.max(0, field.text().indexOf(first));
            field.errorAt(
                start + Math.min(problem.offset(), first.length()),
                Code.INVALID_EXPRESSION,
                message,
                help);
          }
        });
  }

  private static boolean hasMarkup(JsonNode value) {
    if (value.isTextual()) {
      return hasMarkup(value.textValue());
    }
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      if (hasMarkup(field.getKey())) {
        return true;
      }
    }
    for (JsonNode child : value) {
      if (hasMarkup(child)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasMarkup(String text) {
    return text.contains("{{") || text.contains("$(");
  }
}
