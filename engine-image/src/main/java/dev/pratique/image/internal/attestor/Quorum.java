package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A set of attestors, of which some number have to have signed.
 *
 * @param path where it is in its rule, as messages name it
 * @param <T> what the rule makes of a single attestor
 */
public record Quorum<T>(String path, int required, List<Member<T>> members) {
  private static final String KEY_END = "-----END PUBLIC KEY-----";

  /** A single attestor, or else a nested set. */
  public record Member<T>(@Nullable T attestor, @Nullable Quorum<T> nested) {}

  /**
   * Reads a set, in which each of several keys in one {@code publicKeys} is an entry of its own.
   *
   * @param reader is given each entry's path and the entry
   */
  public static <T> Quorum<T> parse(
      AttestorSet set, String path, BiFunction<String, AttestorSet.Attestor, T> reader) {
    List<Member<T>> members = new ArrayList<>();
    for (AttestorSet.Attestor written : set.entries()) {
      for (AttestorSet.Attestor entry : splitKeys(written)) {
        String place = path + ".entries[" + members.size() + "]";
        members.add(
            entry.nested().isPresent()
                ? new Member<>(null, parse(entry.nested().get(), place + ".attestor", reader))
                : new Member<>(reader.apply(place, entry), null));
      }
    }
    int count = set.count().intOr(0);
    return new Quorum<>(
        path, count > 0 ? count : Math.max(1, members.size()), List.copyOf(members));
  }

  /**
   * Tries the members in order until enough have passed, and returns how many did.
   *
   * @param check returns an attestor's problem, or null
   * @param problems receives the problems, and has at least one if too few passed
   */
  public int count(Function<T, @Nullable ImageException> check, List<ImageException> problems) {
    int passed = 0;
    for (int i = 0; i < members.size() && passed < required; i++) {
      Member<T> member = members.get(i);
      ImageException problem =
          member.nested != null
              ? member.nested.problem(check)
              : check.apply(requireNonNull(member.attestor));
      if (problem == null) {
        passed++;
      } else {
        problems.add(problem);
      }
    }
    if (members.size() < required) {
      problems.add(rejected(path + ": needs " + required + " entries but has " + members.size()));
    }
    return passed;
  }

  /** Returns why too few members pass; null if enough do. */
  public @Nullable ImageException problem(Function<T, @Nullable ImageException> check) {
    List<ImageException> problems = new ArrayList<>();
    return count(check, problems) == required ? null : ImageException.joined(problems, "; ");
  }

  public void forEach(Consumer<T> action) {
    for (Member<T> member : members) {
      if (member.nested != null) {
        member.nested.forEach(action);
      } else {
        action.accept(requireNonNull(member.attestor));
      }
    }
  }

  private static List<AttestorSet.Attestor> splitKeys(AttestorSet.Attestor entry) {
    String keys = entry.keys().map(given -> given.publicKeys().text()).orElse("");
    List<AttestorSet.Attestor> entries = new ArrayList<>();
    for (int start = 0, end; (end = keys.indexOf(KEY_END, start)) >= 0; ) {
      String key = keys.substring(start, end + KEY_END.length());
      entries.add(
          AttestorSet.Attestor.at(
              entry.source(),
              Json.with(
                  entry.source().json(), List.of("keys", "publicKeys"), TextNode.valueOf(key))));
      start = end + KEY_END.length();
    }
    return entries.size() > 1 ? entries : List.of(entry);
  }
}
