package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code match} or an {@code exclude}.
 *
 * @param filters the entries of {@code any} or {@code all}, or else the block read as one filter
 * @param direct the block itself read as a filter, which counts only in the form {@code DIRECT}
 */
public record MatchBlock(Field source, Form form, List<MatchFilter> filters, MatchFilter direct) {
  private static final List<String> FORMS = List.of("any", "all", "resources");

  /** How a block was written. */
  public enum Form {
    /** It was left out, and has no filters. */
    ABSENT,
    /** It is a single filter, with neither {@code any} nor {@code all}. */
    DIRECT,
    ANY,
    ALL
  }

  static MatchBlock read(Field block) {
    Fields.requireAtMostOne(block, FORMS, "keep one of `any`, `all` and `resources`");
    return readFirstForm(block);
  }

  /** Kyverno lets an exception have {@code resources} beside a list, and ignores them. */
  static MatchBlock readInException(Field block) {
    Fields.requireAtMostOne(block, FORMS.subList(0, 2), "keep one of them");
    return readFirstForm(block);
  }

  private static MatchBlock readFirstForm(Field block) {
    MatchFilter direct = MatchFilter.read(block);
    List<MatchFilter> any = Fields.each(block.get("any"), MatchFilter::read);
    if (!any.isEmpty()) {
      return new MatchBlock(block, Form.ANY, any, direct);
    }
    List<MatchFilter> all = Fields.each(block.get("all"), MatchFilter::read);
    if (!all.isEmpty()) {
      return new MatchBlock(block, Form.ALL, all, direct);
    }
    return block.isPresent()
        ? new MatchBlock(block, Form.DIRECT, List.of(direct), direct)
        : new MatchBlock(block, Form.ABSENT, List.of(), direct);
  }

  /** Returns the kinds of all its filters. */
  public List<Field> kinds() {
    List<Field> kinds = new ArrayList<>();
    filters.forEach(filter -> kinds.addAll(filter.kinds().items()));
    return kinds;
  }

  /** Returns the clauses about users that its filters state. */
  public List<Field> userClauses() {
    List<Field> clauses = new ArrayList<>();
    filters.forEach(filter -> clauses.addAll(filter.userClauses()));
    return clauses;
  }
}
