package dev.pratique.internal.extension;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.KindSchema;
import dev.pratique.internal.document.schema.ResourceSchemas;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A kind of document that the engine compiles: its name, its schema, the reader of its model, the
 * compiler of that model and, for a policy, the semantics of its results. Immutable.
 *
 * <p>The reader and the compiler report problems through the document's fields, and carry on. They
 * also get documents that the schema refused, so that the sound rules of those can run.
 */
public final class PolicyKind {
  private final String group;
  private final String name;
  private final KindSchema schema;
  private final Function<Field, Unit> compiler;

  private final Optional<String> deprecation;
  private final BiConsumer<Field, ResourceSchemas> lint;

  private PolicyKind(String group, String name, KindSchema schema, Function<Field, Unit> compiler) {
    this(group, name, schema, compiler, Optional.empty(), (document, schemas) -> {});
  }

  private PolicyKind(
      String group,
      String name,
      KindSchema schema,
      Function<Field, Unit> compiler,
      Optional<String> deprecation,
      BiConsumer<Field, ResourceSchemas> lint) {
    this.deprecation = deprecation;
    this.lint = lint;
    this.group = group;
    this.name = name;
    this.schema = schema;
    this.compiler = compiler;
  }

  /** Returns a kind of policy. */
  public static <M> PolicyKind ofPolicies(
      String group,
      String name,
      KindSchema schema,
      Function<Field, M> reader,
      Function<M, CompiledPolicy.Builder> compiler,
      Semantics semantics) {
    return new PolicyKind(
        group, name, schema, reader.andThen(compiler).andThen(policy -> policy.build(semantics)));
  }

  /** Returns a kind that goes with policies, such as an exception or a binding. */
  public static <M> PolicyKind ofAttachments(
      String group,
      String name,
      KindSchema schema,
      Function<Field, M> reader,
      Function<M, ? extends Attachment> compiler) {
    return new PolicyKind(group, name, schema, reader.andThen(compiler));
  }

  /** Returns this kind with the warning that is given when a document of it is applied. */
  public PolicyKind withDeprecation(Optional<String> warning) {
    return new PolicyKind(group, name, schema, compiler, warning, lint);
  }

  /**
   * Returns this kind with checks that only a linter runs, on documents that compile without error.
   * They report warnings through the document's fields.
   */
  public PolicyKind withLint(BiConsumer<Field, ResourceSchemas> checks) {
    return new PolicyKind(group, name, schema, compiler, deprecation, checks);
  }

  public Optional<String> deprecation() {
    return deprecation;
  }

  public String group() {
    return group;
  }

  public String name() {
    return name;
  }

  public KindSchema schema() {
    return schema;
  }

  public Unit compile(Field document) {
    return compiler.apply(document);
  }

  public void lint(Field document, ResourceSchemas schemas) {
    lint.accept(document, schemas);
  }
}
