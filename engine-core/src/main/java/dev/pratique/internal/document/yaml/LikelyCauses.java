package dev.pratique.internal.document.yaml;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.document.UnreadableException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Names the likely cause of a syntax error, where the parser can only name the symptom. */
public final class LikelyCauses {
  private static final Pattern HELM_ACTION =
      Pattern.compile(
          "\\{\\{(-\\s|\\s*(\\.[A-Za-z ]|\\$[A-Za-z.]|/\\*|(if|else|end|range|with|include|template|define|toYaml|tpl|printf|default|required)[\\s}]))");
  private static final Pattern BARE_VARIABLE =
      Pattern.compile("^(?:[^\"'#]*[:,\\[-] *| *)(\\{\\{)");

  private LikelyCauses() {}

  public static UnreadableException explain(UnreadableException symptom, String text) {
    if (symptom.isLimit()) {
      return symptom;
    }
    Iterator<String> lines = text.lines().iterator();
    for (int number = 0; number <= symptom.line() && lines.hasNext(); number++) {
      String line = lines.next();
      UnreadableException cause =
          number >= symptom.line() - 1 || isMisleading(line) ? causeIn(line, number) : null;
      if (cause != null) {
        return cause;
      }
    }
    return symptom;
  }

  // The parser takes these for the start of a value, and stumbles only some lines later.
  private static boolean isMisleading(String line) {
    return line.startsWith("{{") || line.startsWith("/") || line.stripLeading().startsWith("{{-");
  }

  private static @Nullable UnreadableException causeIn(String line, int number) {
    String content = line.stripLeading();
    if (content.isEmpty() || content.startsWith("#")) {
      return null;
    }
    Matcher helm = HELM_ACTION.matcher(line);
    if (helm.find()) {
      return UnreadableException.invalid(
              "this is a Helm template that has not been rendered",
              "check the output of `helm template` instead")
          .at(number, helm.start());
    }
    int tab = line.indexOf('\t');
    if (tab >= 0 && tab < line.length() - content.length()) {
      return UnreadableException.invalid(
              "this line is indented with a tab, which YAML forbids", "indent with spaces")
          .at(number, tab);
    }
    int space = line.indexOf('\u00A0');
    if (space >= 0
        && (line.substring(0, space).isBlank() || ":-".indexOf(line.charAt(space - 1)) >= 0)) {
      return UnreadableException.invalid(
              "this is a no-break space, as copied from a web page", "replace it with a space")
          .at(number, space);
    }
    if (line.startsWith("```")) {
      return UnreadableException.invalid("this is a Markdown code fence", "remove the line")
          .at(number, 0);
    }
    if (content.startsWith("//") || content.startsWith("/*")) {
      return UnreadableException.invalid(
              "neither JSON nor YAML has comments like this", "remove it, or start it with `#`")
          .at(number, line.length() - content.length());
    }
    Matcher variable = BARE_VARIABLE.matcher(line);
    if (variable.find()) {
      return UnreadableException.invalid(
              "a value that starts with `{{` is read as a map",
              "put a variable in quotes, as in \"{{ request.namespace }}\"; render a template first")
          .at(number, variable.start(1));
    }
    return null;
  }
}
