package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.function.TextPiece;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Tells which parts of a string the policy wrote and which came from elsewhere, so that a function
 * which takes a URL can escape the others.
 *
 * <p>The planner marks each node whose value may be {@linkplain PlanNode#isForeign foreign}. That
 * settles a plain value, but not {@code 'https://a/' + object.name}. So a foreign node that joins
 * strings notes here, under the identity of its result, how to take that result apart again. The
 * note thus follows the string through variables, lists and maps, and costs little until a function
 * asks. A string that has no note and comes from a foreign node is foreign as a whole, so a way of
 * joining that this class does not know errs on the safe side.
 */
final class TextOrigins {
  private static final int BYTES_PER_NOTE = 64;

  /** The first of the private-use characters that stand in for foreign text. */
  private static final char FIRST_MARK = '\uE000';

  private static final int MOST_MARKS = 4096;

  private final IdentityHashMap<String, Supplier<List<TextPiece>>> notes = new IdentityHashMap<>();
  private final Budget budget;

  TextOrigins(Budget budget) {
    this.budget = budget;
  }

  List<TextPiece> piecesOf(String text, boolean isForeign) {
    Supplier<List<TextPiece>> note = isForeign ? notes.get(text) : null;
    List<TextPiece> pieces = note != null ? note.get() : List.of(new TextPiece(text, isForeign));
    budget.spend(pieces.size());
    return pieces;
  }

  /** Notes a string of the policy's own that a foreign node passes on. */
  void noteAuthored(String text) {
    note(text, () -> List.of(new TextPiece(text, false)));
  }

  /** Notes a new string that consists of the values of these nodes. */
  void noteJoined(String text, String[] values, PlanNode[] nodes) {
    note(
        text,
        () -> {
          List<TextPiece> pieces = new ArrayList<>();
          for (int i = 0; i < values.length; i++) {
            pieces.addAll(piecesOf(values[i], nodes[i].isForeign));
          }
          return pieces;
        });
  }

  /**
   * Notes the result of a function such as {@code format}. To find out where the foreign text went,
   * the function is called again with a mark in place of each piece of it. The answer counts only
   * if putting the pieces back gives the real result.
   */
  void noteCall(
      String text, Object[] values, PlanNode[] nodes, Function<Object[], Object> function) {
    note(
        text,
        () -> {
          List<String> hidden = new ArrayList<>();
          Object[] marked = new Object[values.length];
          try {
            Arrays.setAll(marked, i -> mark(values[i], nodes[i], hidden));
            List<TextPiece> pieces = unmark((String) function.apply(marked), hidden);
            if (pieces.stream().map(TextPiece::text).collect(Collectors.joining()).equals(text)) {
              return pieces;
            }
          } catch (CelException e) {
            // The function does more with the text than to pass it on.
          }
          return List.of(new TextPiece(text, true));
        });
  }

  // The JDK shares the empty string, so its identity says nothing.
  private void note(String text, Supplier<List<TextPiece>> pieces) {
    if (!text.isEmpty() && notes.putIfAbsent(text, pieces) == null) {
      budget.grow(BYTES_PER_NOTE);
    }
  }

  private Object mark(Object value, PlanNode node, List<String> hidden) {
    if (!node.isForeign || value instanceof Number || value instanceof Boolean) {
      return value;
    }
    if (value instanceof ListValue list) {
      budget.spend(list.size());
      Object[] elements = new Object[list.size()];
      Arrays.setAll(
          elements,
          i ->
              mark(
                  list.get(i),
                  node instanceof LiteralNodes.OfList literal ? literal.elementAt(i) : node,
                  hidden));
      return ListValue.wrap(elements);
    }
    if (!(value instanceof String text)) {
      throw CelException.noSuchOverload();
    }
    StringBuilder marked = new StringBuilder();
    for (TextPiece piece : piecesOf(text, true)) {
      if (!piece.isForeign()) {
        marked.append(piece.text());
      } else if (hidden.size() < MOST_MARKS) {
        marked.append((char) (FIRST_MARK + hidden.size()));
        hidden.add(piece.text());
      } else {
        throw CelException.noSuchOverload();
      }
    }
    budget.grow(marked.length());
    return marked.toString();
  }

  private List<TextPiece> unmark(String marked, List<String> hidden) {
    List<TextPiece> pieces = new ArrayList<>();
    int start = 0;
    for (int at = 0; at < marked.length(); at++) {
      int index = marked.charAt(at) - FIRST_MARK;
      if (index >= 0 && index < hidden.size()) {
        budget.grow(BYTES_PER_NOTE + (long) hidden.get(index).length());
        pieces.add(new TextPiece(marked.substring(start, at), false));
        pieces.add(new TextPiece(hidden.get(index), true));
        start = at + 1;
      }
    }
    pieces.add(new TextPiece(marked.substring(start), false));
    return pieces;
  }
}
