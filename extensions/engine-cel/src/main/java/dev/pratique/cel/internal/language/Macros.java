package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableList;
import dev.cel.common.CelIssue;
import dev.cel.common.ast.CelExpr;
import dev.cel.parser.CelMacro;
import dev.cel.parser.CelMacroExpander;
import dev.cel.parser.CelMacroExprFactory;
import dev.cel.parser.CelStandardMacro;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Expands the macros into comprehensions that the checker can type. The name of the accumulator
 * tells the planner which kind of loop it has before it.
 */
public final class Macros implements CelMacroExpander {
  static final String ALL = "@all";
  static final String EXISTS = "@exists";
  static final String EXISTS_ONE = "@one";
  public static final String LIST = "@list";
  static final String MAP = "@map";
  static final String MAP_INSERT = "@mapInsert";

  /** The loop variable of a binding, whose accumulator is the bound name. */
  public static final String UNUSED = "#unused";

  private static final String CONDITIONAL = "_?_:_";
  private static final String TARGET = "@target";

  private final String name;

  private Macros(String name) {
    this.name = name;
  }

  static List<CelMacro> all() {
    List<CelMacro> macros = new ArrayList<>();
    macros.add(CelStandardMacro.HAS.getDefinition());
    add(
        macros,
        2,
        "all",
        "exists",
        "exists_one",
        "existsOne",
        "map",
        "filter",
        "optMap",
        "optFlatMap",
        "sortBy");
    add(macros, 3, "all", "exists", "exists_one", "existsOne", "map", "bind");
    add(macros, 3, "transformList", "transformMap", "transformMapEntry");
    add(macros, 4, "transformList", "transformMap", "transformMapEntry");
    macros.add(CelMacro.newReceiverVarArgMacro("greatest", new Macros("greatest")));
    macros.add(CelMacro.newReceiverVarArgMacro("least", new Macros("least")));
    return macros;
  }

  private static void add(List<CelMacro> macros, int arity, String... names) {
    for (String name : names) {
      macros.add(CelMacro.newReceiverMacro(name, arity, new Macros(name)));
    }
  }

  @Override
  public Optional<CelExpr> expandMacro(
      CelMacroExprFactory factory, CelExpr target, ImmutableList<CelExpr> arguments) {
    if (name.equals("greatest") || name.equals("least")) {
      return isName(target, "math") ? Optional.of(extreme(factory, arguments)) : Optional.empty();
    }
    if (name.equals("bind") && !isName(target, "cel")) {
      return Optional.empty();
    }
    int count = arguments.size() == 2 || name.equals("map") || name.equals("bind") ? 1 : 2;
    List<String> variables = new ArrayList<>();
    for (CelExpr variable : arguments.subList(0, count)) {
      if (variable.getKind() != CelExpr.ExprKind.Kind.IDENT) {
        return Optional.of(error(factory, variable, "argument must be a simple name"));
      }
      if (variables.contains(variable.ident().name())) {
        return Optional.of(
            error(factory, variable, "duplicate variable name: " + variable.ident().name()));
      }
      variables.add(variable.ident().name());
    }
    List<CelExpr> rest = arguments.subList(count, arguments.size());
    return Optional.of(new Expansion(factory, target, variables, rest).of(name));
  }

  private static boolean isName(CelExpr expr, String name) {
    return expr.getKind() == CelExpr.ExprKind.Kind.IDENT && expr.ident().name().equals(name);
  }

  private static CelExpr error(CelMacroExprFactory factory, CelExpr at, String message) {
    return factory.reportError(CelIssue.formatError(factory.getSourceLocation(at), message));
  }

  private CelExpr extreme(CelMacroExprFactory factory, List<CelExpr> arguments) {
    if (arguments.isEmpty()) {
      return factory.reportError("math." + name + "() requires at least one argument");
    }
    String function = name.equals("greatest") ? "math.@max" : "math.@min";
    return factory.newGlobalCall(
        function, arguments.size() <= 2 ? arguments : List.of(factory.newList(arguments)));
  }

  /** One use of a macro that introduces variables; {@code rest} are the arguments after them. */
  private record Expansion(
      CelMacroExprFactory factory, CelExpr target, List<String> variables, List<CelExpr> rest) {
    CelExpr of(String macro) {
      CelExpr last = rest.get(rest.size() - 1);
      CelExpr filter = rest.size() == 2 ? rest.get(0) : null;
      String variable = variables.get(0);
      return switch (macro) {
        case "all" ->
            loop(ALL, target, factory.newBoolLiteral(true), call("_&&_", name(ALL), last));
        case "exists" ->
            loop(EXISTS, target, factory.newBoolLiteral(false), call("_||_", name(EXISTS), last));
        case "exists_one", "existsOne" ->
            loop(
                EXISTS_ONE,
                target,
                factory.newBoolLiteral(false),
                call("_||_", name(EXISTS_ONE), last));
        case "map", "transformList" -> list(target, filter, last);
        case "filter" -> list(target, last, name(variable));
        case "transformMap" -> map(filter, call(MAP_INSERT, name(MAP), name(variable), last));
        case "transformMapEntry" -> map(filter, call(MAP_INSERT, name(MAP), last));
        case "bind" -> bind(variable, rest.get(0), last);
        case "optMap" -> ifPresent(call("optional.of", last));
        case "optFlatMap" -> ifPresent(last);
        case "sortBy" ->
            bind(
                TARGET,
                target,
                call("@sortByAssociatedKeys", name(TARGET), list(name(TARGET), null, last)));
        default -> throw new IllegalArgumentException(macro);
      };
    }

    private CelExpr list(CelExpr range, @Nullable CelExpr filter, CelExpr element) {
      CelExpr step = call("_+_", name(LIST), factory.newList(element));
      return loop(
          LIST,
          range,
          factory.newList(),
          filter == null ? step : call(CONDITIONAL, filter, step, name(LIST)));
    }

    private CelExpr map(@Nullable CelExpr filter, CelExpr step) {
      return loop(
          MAP,
          target,
          factory.newMap(),
          filter == null ? step : call(CONDITIONAL, filter, step, name(MAP)));
    }

    private CelExpr loop(String accumulator, CelExpr range, CelExpr initial, CelExpr step) {
      CelExpr always = factory.newBoolLiteral(true);
      return variables.size() == 1
          ? factory.fold(
              variables.get(0), range, accumulator, initial, always, step, name(accumulator))
          : factory.fold(
              variables.get(0),
              variables.get(1),
              range,
              accumulator,
              initial,
              always,
              step,
              name(accumulator));
    }

    private CelExpr ifPresent(CelExpr result) {
      CelExpr present =
          bind(variables.get(0), factory.newReceiverCall("value", name(TARGET)), result);
      return bind(
          TARGET,
          target,
          call(
              CONDITIONAL,
              factory.newReceiverCall("hasValue", name(TARGET)),
              present,
              call("optional.none")));
    }

    private CelExpr bind(String variable, CelExpr value, CelExpr result) {
      return factory.fold(
          UNUSED,
          factory.newList(),
          variable,
          value,
          factory.newBoolLiteral(false),
          name(variable),
          result);
    }

    private CelExpr name(String name) {
      return factory.newIdentifier(name);
    }

    private CelExpr call(String function, CelExpr... arguments) {
      return factory.newGlobalCall(function, arguments);
    }
  }
}
