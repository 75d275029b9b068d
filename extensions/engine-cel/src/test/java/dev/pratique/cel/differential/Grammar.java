package dev.pratique.cel.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes random expressions about a Pod from {@code grammar.txt}. They compile, and often fail to
 * run.
 */
final class Grammar {
  private static final Pattern RULE = Pattern.compile("(\\w+) (?:\\[(.*?)] )?::= (.*)");
  private static final Pattern HOLE = Pattern.compile("<([A-Z]+)((?: [a-z])*)>");
  private static final Map<String, List<Form>> FORMS = read();

  private record Form(String text, List<String> needs, boolean isLeaf) {}

  private final Random random;

  Grammar(Random random) {
    this.random = random;
  }

  private static Map<String, List<Form>> read() {
    Map<String, List<Form>> forms = new HashMap<>();
    try (InputStream in = Grammar.class.getResourceAsStream("grammar.txt")) {
      RULE.matcher(new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^#.*", ""))
          .results()
          .forEach(
              rule -> {
                List<String> needs =
                    rule.group(2) == null ? List.of() : List.of(rule.group(2).split(" "));
                for (String text : rule.group(3).split(" ¦ ", -1)) {
                  forms
                      .computeIfAbsent(rule.group(1), unused -> new ArrayList<>())
                      .add(new Form(text, needs, !HOLE.matcher(text).find()));
                }
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return forms;
  }

  /** Takes the words that the lines of the grammar may need, with spaces between them. */
  String next(String type, String scope) {
    return expand(type, List.of(scope.split(" ")), type.length() == 1 ? 2 : 4);
  }

  private String expand(String type, List<String> scope, int depth) {
    List<Form> usable =
        FORMS.get(type).stream().filter(form -> scope.containsAll(form.needs)).toList();
    boolean wantsLeaf = depth <= 0 || (depth < 3 && random.nextInt(3) == 0);
    List<Form> preferred =
        usable.stream().filter(form -> type.length() == 1 && form.isLeaf == wantsLeaf).toList();
    // What a loop has brought into scope is used more often than its share.
    List<Form> local =
        preferred.stream()
            .filter(form -> form.needs.contains(scope.get(scope.size() - 1)))
            .toList();
    List<Form> choices =
        !local.isEmpty() && random.nextInt(3) == 0
            ? local
            : preferred.isEmpty() ? usable : preferred;
    return HOLE.matcher(choices.get(random.nextInt(choices.size())).text)
        .replaceAll(
            hole -> {
              List<String> inner =
                  Stream.concat(
                          scope.stream(),
                          Stream.of(hole.group(2).split(" ")).filter(name -> !name.isEmpty()))
                      .toList();
              String text = expand(hole.group(1), inner, depth - 1);
              return Matcher.quoteReplacement(hole.group(1).equals("B") ? "(" + text + ")" : text);
            });
  }
}
