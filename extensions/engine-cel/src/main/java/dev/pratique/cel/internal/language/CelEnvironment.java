package dev.pratique.cel.internal.language;

import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Types;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The names that expressions may use. Immutable and cheap to extend: each {@code with} method
 * returns a copy.
 */
public final class CelEnvironment {
  // A deeper type becomes dyn, since {x: x} would double its size from each variable to the next.
  private static final int DEEPEST_VARIABLE_TYPE = 4;

  final FunctionTable functions;
  final Map<String, Global> globals;
  final Map<String, Global> variables;

  /**
   * The slots that the programs of {@code variables} use, since they run in the midst of others.
   */
  final int reservedLocals;

  final int variableSlots;

  /** A name with its type and the node that reads it. */
  record Global(CelType type, PlanNode node) {}

  private CelEnvironment(
      FunctionTable functions,
      Map<String, Global> globals,
      Map<String, Global> variables,
      int reservedLocals,
      int variableSlots) {
    this.functions = functions;
    this.globals = globals;
    this.variables = variables;
    this.reservedLocals = reservedLocals;
    this.variableSlots = variableSlots;
  }

  /** Returns the language with these libraries, and no variables. */
  public static CelEnvironment of(List<Library> libraries) {
    return new CelEnvironment(new FunctionTable(libraries), Map.of(), Map.of(), 0, 0);
  }

  /**
   * Adds functions. Do so once and keep the result, which remembers the functions it has looked up.
   */
  public CelEnvironment withLibrary(Library library) {
    return new CelEnvironment(
        functions.with(library), globals, variables, reservedLocals, variableSlots);
  }

  /**
   * Adds a name whose value the host has.
   *
   * @param type as in a signature, such as {@code dyn} or {@code list<string>}
   * @param reader returns a CEL value or a {@code JsonNode}; it is called at each use
   */
  public CelEnvironment withInput(
      String name, String type, Function<EvaluationInputs, Object> reader) {
    return withGlobal(name, new Global(Types.parse(type), new NameNodes.Input(name, reader)));
  }

  /** Adds a name for a CEL value. */
  public CelEnvironment withConstant(String name, String type, Object value) {
    return withGlobal(name, new Global(Types.parse(type), new ConstantNode(value)));
  }

  /**
   * Adds {@code variables.NAME}, which is computed on first use and at most once in an activation.
   *
   * @param program compiled in this environment
   */
  public CelEnvironment withVariable(String name, Program program) {
    PlanNode node =
        program.root instanceof ConstantNode
            ? program.root
            : new NameNodes.Lazy(name, variableSlots, program.root);
    Map<String, Global> extended = new LinkedHashMap<>(variables);
    extended.put(
        name,
        new Global(
            isSmall(program.type, DEEPEST_VARIABLE_TYPE) ? program.type : SimpleType.DYN, node));
    return new CelEnvironment(
        functions,
        globals,
        extended,
        Math.max(reservedLocals, program.localCount),
        variableSlots + 1);
  }

  /**
   * Adds {@code variables.NAME} for an expression that did not compile, so that its uses still do.
   */
  public CelEnvironment withBrokenVariable(String name) {
    return withVariable(name, new Program("", new NameNodes.Undefined(name), SimpleType.DYN, 0, 0));
  }

  private static boolean isSmall(CelType type, int depth) {
    for (CelType parameter : type.parameters()) {
      if (depth == 0 || !isSmall(parameter, depth - 1)) {
        return false;
      }
    }
    return true;
  }

  private CelEnvironment withGlobal(String name, Global global) {
    Map<String, Global> extended = new HashMap<>(globals);
    extended.put(name, global);
    return new CelEnvironment(functions, extended, variables, reservedLocals, variableSlots);
  }

  /** Parses, checks and plans an expression. */
  public CompileResult compile(String expression) {
    return new ProgramCompiler(this, expression).compile(List.of());
  }

  /** Like {@link #compile(String)}, for a result that has one of these types or may turn out to. */
  public CompileResult compile(String expression, String... resultTypes) {
    return new ProgramCompiler(this, expression).compile(List.of(resultTypes));
  }
}
