package dev.pratique.internal.document.yaml;

import static java.util.Objects.requireNonNull;

import dev.pratique.internal.document.UnreadableException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/** The events of SnakeYAML's parser, with its errors in our words. */
final class Events {
  private static final String SYNTAX_HELP =
      "check the indentation, and put quotes around a text that holds `: `, ` #` or starts with a sign such as `*`, `{` or `!`";

  private final Parser parser;
  private @Nullable Event last;
  private boolean hasFailed;

  Events(TextCursor cursor) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    Scanner scanner = new ScannerImpl(cursor, options);
    this.parser =
        new ParserImpl(cursor.mayHaveTabs() ? new TabTolerantScanner(scanner, cursor) : scanner);
  }

  Event next() {
    try {
      last = parser.getEvent();
      return last;
    } catch (MarkedYAMLException e) {
      throw failure(syntaxError(e));
    } catch (YAMLException | IllegalArgumentException e) {
      throw failure(located(notYaml(e.getMessage())));
    } catch (UnreadableException e) {
      throw failure(e);
    }
  }

  /** Moves to the first document, and returns whether there is one. */
  boolean enterDocument() {
    next();
    return !next().is(Event.ID.StreamEnd);
  }

  void leaveDocument() {
    next();
    // Only looking on shows whether the document really ends here, as `[a] b` does not.
    next();
  }

  void requireEnd() {
    if (!requireNonNull(last).is(Event.ID.StreamEnd)) {
      throw located(
          UnreadableException.invalid(
              "more text follows the document", "put a line with `---` between documents"));
    }
  }

  /** Returns the text from an event to the end of the last one. */
  Span spanFrom(Event first, Map<String, Anchor> anchors) {
    Mark start = first.getStartMark();
    int end = requireNonNull(last).getEndMark().getIndex();
    return new Span(start.getIndex(), end, start.getLine(), start.getColumn(), anchors);
  }

  /** Places a fault at the last event, unless the parser has placed it. */
  UnreadableException located(UnreadableException fault) {
    return hasFailed || last == null ? fault : at(last.getStartMark(), fault);
  }

  private UnreadableException failure(UnreadableException fault) {
    hasFailed = true;
    return fault;
  }

  private static UnreadableException syntaxError(MarkedYAMLException e) {
    String context = e.getContext() == null ? "" : " " + e.getContext();
    String problem = (e.getProblem() + context).replace('\n', ' ').replace("\0", "");
    // What was never closed is best shown where it was opened.
    boolean isUnclosed =
        problem.contains("end of stream") || problem.contains("could not find expected");
    Mark where = isUnclosed && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
    return at(where, notYaml(problem));
  }

  private static UnreadableException notYaml(@Nullable String problem) {
    return UnreadableException.invalid("this is not valid YAML: " + problem, SYNTAX_HELP);
  }

  private static UnreadableException at(@Nullable Mark mark, UnreadableException fault) {
    return mark == null ? fault : fault.at(mark.getLine(), mark.getColumn());
  }
}
