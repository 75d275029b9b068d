package dev.pratique.cel.internal.policy.lint;

import com.google.common.base.Splitter;
import dev.cel.common.ast.CelExpr;
import dev.pratique.cel.internal.language.Macros;
import dev.pratique.cel.internal.language.SyntaxTrees;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.schema.FieldType;
import java.util.Optional;
import java.util.Set;

/** Holds what a mutation writes against the fields of the resource. */
record PatchLint(WrittenExpression written) {
  /** Checks the literals that make up an ApplyConfiguration, or a part of one. */
  void checkConfiguration(CelExpr expr, ValueType wanted, String name) {
    switch (expr.getKind()) {
      case STRUCT -> {
        if (isMap(expr, wanted, name)) {
          expr.struct()
              .entries()
              .forEach(
                  entry -> checkEntry(entry.id(), entry.fieldKey(), entry.value(), wanted, name));
        }
      }
      case MAP -> {
        if (isMap(expr, wanted, name)) {
          for (CelExpr.CelMap.Entry entry : expr.map().entries()) {
            String key = SyntaxTrees.stringLiteral(entry.key());
            if (key != null) {
              checkEntry(entry.id(), key, entry.value(), wanted, name);
            }
          }
        }
      }
      case LIST -> {
        if (wanted.is(type -> type.element().isEmpty())) {
          warnOfType(expr, wanted, name, "a list");
        } else {
          expr.list()
              .elements()
              .forEach(element -> checkConfiguration(element, wanted.element(), name));
        }
      }
      case CALL -> {
        if (Set.of("_?_:_", "_+_", "dyn").contains(expr.call().function())) {
          expr.call().args().forEach(operand -> checkConfiguration(operand, wanted, name));
        }
      }
      case COMPREHENSION -> {
        CelExpr.CelComprehension loop = expr.comprehension();
        checkConfiguration(
            loop.accuVar().equals(Macros.LIST) ? loop.loopStep() : loop.result(), wanted, name);
      }
      default -> {}
    }
  }

  private boolean isMap(CelExpr expr, ValueType wanted, String name) {
    if (wanted.lists() > 0 || wanted.inner().isScalar()) {
      warnOfType(expr, wanted, name, "a map");
      return false;
    }
    return true;
  }

  private void warnOfType(CelExpr expr, ValueType wanted, String name, String given) {
    written.warn(
        expr.id(),
        "",
        Code.WRONG_TYPE,
        name + " is " + wanted.describe() + ", but is given " + given,
        wanted.lists() > 0 ? "put the value in `[` and `]`" : "give it " + wanted.describe());
  }

  private void checkEntry(long id, String key, CelExpr value, ValueType owner, String ownerName) {
    owner
        .inner()
        .field(key)
        .ifPresentOrElse(
            type -> checkConfiguration(value, ValueType.of(type, false), "`" + key + "`"),
            () -> written.warnOfUnknownField(id, key, owner.inner(), ownerName));
  }

  /** Checks each {@code JSONPatch} whose path is a literal. */
  void checkOperations(CelExpr expr, ValueType resource) {
    SyntaxTrees.children(expr).forEach(child -> checkOperations(child, resource));
    if (expr.getKind() != CelExpr.ExprKind.Kind.STRUCT
        || !expr.struct().messageName().equals("JSONPatch")) {
      return;
    }
    for (CelExpr.CelStruct.Entry entry : expr.struct().entries()) {
      String path = SyntaxTrees.stringLiteral(entry.value());
      if (path != null
          && path.startsWith("/")
          && path.length() > 1
          && (entry.fieldKey().equals("path") || entry.fieldKey().equals("from"))) {
        checkPath(entry.value().id(), path, resource);
      }
    }
  }

  private void checkPath(long id, String path, ValueType resource) {
    ValueType owner = resource;
    String ownerName = "the resource";
    for (String step : Splitter.on('/').split(path.substring(1))) {
      Optional<FieldType> field = owner.inner().field(step);
      if (owner.lists() == 0 && field.isEmpty()) {
        if (owner.inner().isStruct()) {
          written.warnOfUnknownField(id, step, owner.inner(), ownerName);
        } else if (owner.inner().isScalar()) {
          written.warn(
              id,
              step,
              Code.WRONG_TYPE,
              ownerName + " is " + owner.describe() + ", and has no field `" + step + "`",
              "write a `/` within a key as `~1`");
        }
        return;
      }
      ownerName = owner.lists() > 0 ? ownerName : "`" + step + "`";
      owner = owner.lists() > 0 ? owner.element() : ValueType.of(field.orElseThrow(), false);
    }
  }
}
