package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableSet;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelReference;
import dev.pratique.cel.internal.language.function.Overload;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.TypeValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a checked syntax tree into nodes: resolves names to slots, and computes what is constant.
 */
final class Planner {
  private final Environment environment;
  private final CelAbstractSyntaxTree tree;
  private final Folder folder = new Folder();

  /** The variables of the enclosing loops and bindings, innermost first. */
  private final Deque<Map.Entry<String, Node>> scope = new ArrayDeque<>();

  private int localCount;
  private int nodeCount;

  Planner(Environment environment, CelAbstractSyntaxTree tree) {
    this.environment = environment;
    this.tree = tree;
    this.localCount = environment.reservedLocals;
  }

  int localCount() {
    return localCount;
  }

  Node plan(CelExpr expr) {
    nodeCount++;
    return switch (expr.getKind()) {
      case CONSTANT -> new Constant(literal(expr.constant()));
      case IDENT -> name(expr.ident().name());
      case SELECT -> select(expr);
      case CALL -> call(expr);
      case LIST -> list(expr.list());
      case MAP -> map(expr.map());
      case STRUCT -> object(expr);
      case COMPREHENSION ->
          expr.comprehension().iterVar().equals(Macros.UNUSED)
              ? bind(expr.comprehension())
              : loop(expr.comprehension());
      case NOT_SET -> throw new IllegalStateException("the checker passed an empty expression");
    };
  }

  private Node[] plan(List<CelExpr> exprs) {
    Node[] nodes = new Node[exprs.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = plan(exprs.get(i));
    }
    return nodes;
  }

  private static Object literal(CelConstant constant) {
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> constant.uint64Value();
      case DOUBLE_VALUE -> constant.doubleValue();
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> constant.bytesValue();
      default -> Values.NULL;
    };
  }

  private Node name(String name) {
    for (Map.Entry<String, Node> local : scope) {
      if (local.getKey().equals(name)) {
        return local.getValue();
      }
    }
    String absolute = name.startsWith(".") ? name.substring(1) : name;
    Environment.Global global = environment.globals.get(absolute);
    if (global != null) {
      return global.node();
    }
    if (absolute.equals(Declarations.VARIABLES)) {
      return new Names.AllVariables(environment.variables);
    }
    boolean type =
        Declarations.builtIn(absolute) != null
            || environment.functions.objectType(absolute, ImmutableSet.of()).isPresent();
    return type ? new Constant(new TypeValue(absolute)) : new Names.Undefined(absolute);
  }

  private Node select(CelExpr expr) {
    Optional<CelReference> qualified = tree.getReference(expr.id());
    if (qualified.isPresent()) {
      return name(qualified.get().name());
    }
    CelExpr.CelSelect select = expr.select();
    Node operand = plan(select.operand());
    if (select.testOnly()) {
      return folder.fold(new Select.Has(operand, select.field()), operand);
    }
    Environment.Global variable =
        operand instanceof Names.AllVariables ? environment.variables.get(select.field()) : null;
    return variable != null
        ? variable.node()
        : folder.fold(Select.of(operand, select.field(), false), operand);
  }

  private Node call(CelExpr expr) {
    CelExpr.CelCall call = expr.call();
    List<CelExpr> operands = new ArrayList<>(call.args());
    if (call.target().isPresent()) {
      operands.add(0, call.target().get());
    }
    Node[] arguments = plan(operands);
    Node operator = operator(call.function(), arguments);
    return folder.fold(operator != null ? operator : invoke(expr, arguments), arguments);
  }

  private static @Nullable Node operator(String name, Node[] operands) {
    return switch (name) {
      case "_&&_" -> new Logic.Junction(operands[0], operands[1], false);
      case "_||_" -> new Logic.Junction(operands[0], operands[1], true);
      case "!_" -> new Logic.Not(operands[0]);
      case "_?_:_" -> new Logic.Conditional(operands[0], operands[1], operands[2]);
      case "orValue" -> new Logic.OrValue(operands[0], operands[1]);
      case "or" -> new Logic.Or(operands[0], operands[1]);
      case "_==_" -> Operators.equal(operands[0], operands[1], true);
      case "_!=_" -> Operators.equal(operands[0], operands[1], false);
      case "_<_", "_<=_", "_>_", "_>=_" -> new Operators.Order(name, operands[0], operands[1]);
      case "@in" -> Operators.in(operands[0], operands[1]);
      case "_+_" -> new Operators.Add(operands[0], operands[1]);
      case "_-_", "_*_", "_/_", "_%_" ->
          new Operators.Calculate(name.charAt(1), operands[0], operands[1]);
      case "-_" -> new Operators.Negate(operands[0]);
      case "size" -> new Operators.Size(operands[0]);
      case "dyn" -> operands[0];
      case "_[_]", "_?._", "_[?_]" ->
          operands[1] instanceof Constant key && key.value instanceof String field
              ? Select.of(operands[0], field, name.contains("?"))
              : new Index(operands[0], operands[1], name.contains("?"));
      default -> null;
    };
  }

  private Node invoke(CelExpr expr, Node[] arguments) {
    String name = expr.call().function();
    List<Overload> overloads = new ArrayList<>();
    Optional<CelReference> candidates = tree.getReference(expr.id());
    Functions.Declared function = environment.functions.find(name);
    if (candidates.isPresent() && function != null) {
      for (Overload overload : function.overloads()) {
        if (candidates.get().overloadIds().contains(overload.declaration().overloadId())) {
          overloads.add(overload);
        }
      }
    }
    Node[] prepared = arguments.clone();
    for (int i = 0; i < prepared.length; i++) {
      if (overloads.size() == 1 && overloads.get(0).takesRegex(i)) {
        prepared[i] = folder.fold(new ComputedRegex(prepared[i]), prepared[i]);
      }
    }
    return new Invoke(name, overloads, prepared);
  }

  private Node list(CelExpr.CelList list) {
    Node[] elements = plan(list.elements());
    boolean[] optional = new boolean[elements.length];
    for (int index : list.optionalIndices()) {
      optional[index] = true;
    }
    return elements.length == 0
        ? new Constant(ListValue.EMPTY)
        : folder.fold(new Literals.OfList(elements, optional), elements);
  }

  private Node map(CelExpr.CelMap map) {
    int size = map.entries().size();
    Node[] keys = new Node[size];
    Node[] values = new Node[size];
    boolean[] optional = new boolean[size];
    for (int i = 0; i < size; i++) {
      CelExpr.CelMap.Entry entry = map.entries().get(i);
      keys[i] = plan(entry.key());
      values[i] = plan(entry.value());
      optional[i] = entry.optionalEntry();
    }
    Node node = new Literals.OfMap("map", keys, values, optional);
    return Folder.areConstant(keys) ? folder.fold(node, values) : node;
  }

  private Node object(CelExpr expr) {
    List<CelExpr.CelStruct.Entry> entries = expr.struct().entries();
    Node[] keys = new Node[entries.size()];
    Node[] values = new Node[keys.length];
    boolean[] optional = new boolean[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = new Constant(entries.get(i).fieldKey());
      values[i] = plan(entries.get(i).value());
      optional[i] = entries.get(i).optionalEntry();
    }
    return folder.fold(
        new Literals.OfMap(tree.getTypeOrThrow(expr.id()).name(), keys, values, optional), values);
  }

  private Node bind(CelExpr.CelComprehension binding) {
    Node value = plan(binding.accuInit());
    int slot = localCount++;
    scope.push(
        Map.entry(binding.accuVar(), value instanceof Constant ? value : new Names.Bound(slot)));
    Node body = plan(binding.result());
    scope.pop();
    return value instanceof Constant ? body : new Names.Bind(slot, value, body);
  }

  private Node loop(CelExpr.CelComprehension loop) {
    Node range = plan(loop.iterRange());
    int first = enterScope(loop.iterVar());
    int second = loop.iterVar2().isEmpty() ? -1 : enterScope(loop.iterVar2());
    int nodesBefore = nodeCount;
    // The shapes below are those that Macros makes.
    CelExpr.CelCall step = loop.loopStep().call();
    Node filter = null;
    if (step.function().equals("_?_:_")) {
      filter = plan(step.args().get(0));
      step = step.args().get(1).call();
    }
    CelExpr last = step.args().get(step.args().size() - 1);
    Node key = step.args().size() == 3 ? plan(step.args().get(1)) : null;
    Node body = plan(loop.accuVar().equals(Macros.LIST) ? last.list().elements().get(0) : last);
    scope.pop();
    if (second >= 0) {
      scope.pop();
    }
    Loop.Header header = new Loop.Header(range, first, second, 1 + (nodeCount - nodesBefore) / 4);
    return switch (loop.accuVar()) {
      case Macros.ALL -> new Loop.Quantifier(header, body, false);
      case Macros.EXISTS -> new Loop.Quantifier(header, body, true);
      case Macros.EXISTS_ONE -> new Loop.ExistsOne(header, body);
      case Macros.LIST -> new Loop.ToList(header, filter, body);
      default -> new Loop.ToMap(header, filter, key, body);
    };
  }

  private int enterScope(String variable) {
    scope.push(Map.entry(variable, new Names.Local(localCount)));
    return localCount++;
  }
}
