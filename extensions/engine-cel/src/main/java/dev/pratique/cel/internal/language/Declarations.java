package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.cel.checker.CelCheckerBuilder;
import dev.cel.common.CelVarDecl;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.common.types.StructTypeReference;
import dev.cel.common.types.TypeType;
import dev.pratique.cel.internal.language.function.Types;
import dev.pratique.cel.internal.language.value.Values;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Declares to the checker only the names that one expression mentions. The checker indexes all its
 * declarations anew for each expression, which would otherwise be most of the cost of compiling.
 */
@SuppressWarnings("Immutable") // It no longer changes by the time it serves as a type provider.
final class Declarations implements CelTypeProvider {
  static final String VARIABLES = "variables";
  private static final String VARIABLES_TYPE = "kubernetes.variables";

  private final CelEnvironment environment;
  private final CelCheckerBuilder checker;
  private final Set<String> functions = new HashSet<>();
  private final Set<String> names = new HashSet<>();

  /** The checker wants a list of the fields of a type, and {@code Object} has any field. */
  private final Set<String> fields = new HashSet<>();

  Declarations(CelEnvironment environment, CelCheckerBuilder checker) {
    this.environment = environment;
    this.checker = checker;
  }

  // The replacement for the deprecated switch is slow: it builds every standard declaration first.
  @SuppressWarnings("deprecation")
  void addFor(CelExpr root) {
    checker.setStandardEnvironmentEnabled(false).setTypeProvider(this);
    visit(root);
  }

  private void visit(CelExpr expr) {
    String name = SyntaxTrees.qualifiedName(expr);
    if (name != null && names.add(name)) {
      declareName(name);
    }
    if (expr.getKind() == CelExpr.ExprKind.Kind.CALL) {
      CelExpr.CelCall call = expr.call();
      declareFunction(call.function());
      String namespace =
          call.target().isPresent() ? SyntaxTrees.qualifiedName(call.target().get()) : null;
      if (namespace != null) {
        declareFunction(namespace.concat(".").concat(call.function()));
      }
    }
    noteFields(expr);
    for (CelExpr child : SyntaxTrees.children(expr)) {
      visit(child);
    }
  }

  private void noteFields(CelExpr expr) {
    switch (expr.getKind()) {
      case SELECT -> fields.add(expr.select().field());
      case STRUCT -> expr.struct().entries().forEach(entry -> fields.add(entry.fieldKey()));
      case CALL -> {
        if (expr.call().function().equals("_?._")) {
          fields.add(expr.call().args().get(1).constant().stringValue());
        }
      }
      default -> {}
    }
  }

  private void declareFunction(String name) {
    FunctionTable.Declared function =
        functions.add(name)
            ? environment.functions.find(name.startsWith(".") ? name.substring(1) : name)
            : null;
    if (function != null) {
      checker.addFunctionDeclarations(function.declaration());
    }
  }

  private void declareName(String name) {
    CelEnvironment.Global global = environment.globals.get(name);
    CelType type = global != null ? global.type() : builtIn(name);
    if (type != null) {
      checker.addVarDeclarations(CelVarDecl.newVarDeclaration(name, type));
    }
  }

  /** Returns the type of {@code variables} or of the name of a type, and otherwise null. */
  static @Nullable CelType builtIn(String name) {
    return switch (name) {
      case VARIABLES -> StructTypeReference.create(VARIABLES_TYPE);
      case "bool", "int", "uint", "double", "string", "bytes", "net.IP", "net.CIDR" ->
          TypeType.create(Types.parse(name));
      case "list" -> TypeType.create(Types.parse("list<dyn>"));
      case "map" -> TypeType.create(Types.parse("map<dyn, dyn>"));
      case "optional_type" -> TypeType.create(Types.parse("optional<dyn>"));
      case "type" -> TypeType.create(Types.parse("type<dyn>"));
      case "null_type" -> TypeType.create(SimpleType.NULL_TYPE);
      case Values.TIMESTAMP -> TypeType.create(SimpleType.TIMESTAMP);
      case Values.DURATION -> TypeType.create(SimpleType.DURATION);
      default -> null;
    };
  }

  @Override
  public ImmutableCollection<CelType> types() {
    return ImmutableList.of();
  }

  @Override
  public Optional<CelType> findType(String name) {
    if (!name.equals(VARIABLES_TYPE)) {
      return environment.functions.objectType(name, ImmutableSet.copyOf(fields));
    }
    Map<String, CelEnvironment.Global> variables = environment.variables;
    return Optional.of(
        StructType.create(
            name,
            ImmutableSet.copyOf(variables.keySet()),
            field -> Optional.ofNullable(variables.get(field)).map(CelEnvironment.Global::type)));
  }
}
