package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of one rule. Not thread-safe. */
public interface RuleContext {
  CompiledRule rule();

  Subject subject();

  default Environment environment() {
    return subject().environment();
  }

  /** Returns the resource as mutated so far; for a DELETE, the stored one. */
  default JsonNode resource() {
    return subject().resource();
  }

  /**
   * Returns {@code request}, {@code images}, the service account, outside values and the rule's
   * context.
   */
  Scope scope();

  /** Returns whether this is the mutating call. An image rule runs in both. */
  boolean isMutating();

  /** Returns what a failure of this rule does to this request. */
  Action action();

  /** Returns the exceptions that cover this request and lift only a part of the rule. */
  List<Exemption> exemptions();

  /** Returns the documents of a type that are attached to this rule. */
  <T> List<T> attachments(Class<T> type);

  /**
   * Returns the rule's scope with the old object as the object, if this is an UPDATE and the rule
   * gets past match, guards and exceptions that way; else null.
   */
  @Nullable Scope scopeOfOldObject();

  /**
   * Returns a value that all rules share for the length of this evaluation, making it on first use.
   */
  <T> T shared(Object key, Class<T> type, Supplier<T> initial);
}
