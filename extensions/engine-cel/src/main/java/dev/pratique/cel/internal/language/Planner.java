package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableSet;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelReference;
import dev.pratique.cel.internal.language.function.BuiltIn;
import dev.pratique.cel.internal.language.function.Implementation;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a checked syntax tree into {@link PlanNode}s, in one walk.
 *
 * <p>cel-java's own runtime wraps every value that it reads and finds names and overloads while it
 * runs, at about a hundred times the cost of a hand-written walk over the JSON. So everything that
 * can be decided is decided here:
 *
 * <ul>
 *   <li>A name becomes the node that reads it. The variables of loops and bindings get slots in one
 *       array. One of {@code variables} is computed on first use, in the midst of another program,
 *       so each program's slots start above those of the variables that it can see.
 *   <li>A chain of fields becomes one {@link Select}, and a chain of {@code &&}, {@code ||} or
 *       {@code +} one node with many operands, so that neither time nor stack grows with its
 *       length.
 *   <li>Operators get nodes of their own. Any other call keeps only the overloads that the checker
 *       left possible, and takes the first that fits at run time.
 *   <li>A macro arrives as a general comprehension, which would copy its list in every round.
 *       {@link Macros} names the accumulator after the macro, so the planner can pick a {@link
 *       Loop} that builds the result directly.
 *   <li>A node whose operands are constant is evaluated at once, which also compiles literal
 *       regular expressions. If that fails the node stays, since evaluation may never reach it.
 *   <li>A node is {@linkplain PlanNode#isForeign foreign} if its value is made from a foreign one.
 *       Choosing is not making: a condition, a key or a filter passes nothing on. See {@link
 *       TextOrigins}.
 * </ul>
 */
final class Planner {
  private final CelEnvironment environment;
  private final CelAbstractSyntaxTree tree;
  private final Set<Long> regroupedSums;
  private final ConstantFolder folder = new ConstantFolder();

  /** The variables of the enclosing loops and bindings, innermost first. */
  private final Deque<Map.Entry<String, PlanNode>> scope = new ArrayDeque<>();

  private int localCount;
  private int nodeCount;

  Planner(CelEnvironment environment, CelAbstractSyntaxTree tree, Set<Long> regroupedSums) {
    this.regroupedSums = regroupedSums;
    this.environment = environment;
    this.tree = tree;
    this.localCount = environment.reservedLocals;
  }

  int localCount() {
    return localCount;
  }

  PlanNode plan(CelExpr expr) {
    nodeCount++;
    return switch (expr.getKind()) {
      case CONSTANT -> new ConstantNode(literal(expr.constant()));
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

  private PlanNode[] plan(List<CelExpr> exprs) {
    PlanNode[] nodes = new PlanNode[exprs.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = plan(exprs.get(i));
    }
    return nodes;
  }

  /** Completes a node whose value is made from these operands and depends on nothing else. */
  private PlanNode finish(PlanNode node, PlanNode... operands) {
    // `dyn(x)` is planned as `x` itself, which keeps its own sources.
    if (node.sources.isEmpty() && !List.of(operands).contains(node)) {
      node.sources = List.of(operands);
    }
    return folder.fold(madeFrom(node, operands), operands);
  }

  private static PlanNode madeFrom(PlanNode node, @Nullable PlanNode... sources) {
    for (PlanNode source : sources) {
      if (source != null && source.isForeign && !node.isForeign) {
        node.isForeign = true;
      }
    }
    return node;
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

  private PlanNode name(String name) {
    for (Map.Entry<String, PlanNode> local : scope) {
      if (local.getKey().equals(name)) {
        return local.getValue();
      }
    }
    String absolute = name.startsWith(".") ? name.substring(1) : name;
    CelEnvironment.Global global = environment.globals.get(absolute);
    if (global != null) {
      return global.node();
    }
    if (absolute.equals(Declarations.VARIABLES)) {
      return new NameNodes.AllVariables(environment.variables);
    }
    boolean type =
        Declarations.builtIn(absolute) != null
            || environment.functions.objectType(absolute, ImmutableSet.of()).isPresent();
    return type ? new ConstantNode(new TypeValue(absolute)) : new NameNodes.Undefined(absolute);
  }

  private PlanNode select(CelExpr expr) {
    Optional<CelReference> qualified = tree.getReference(expr.id());
    if (qualified.isPresent()) {
      return name(qualified.get().name());
    }
    CelExpr.CelSelect select = expr.select();
    PlanNode operand = plan(select.operand());
    if (select.testOnly()) {
      return finish(new Select.Has(operand, select.field()), operand);
    }
    CelEnvironment.Global variable =
        operand instanceof NameNodes.AllVariables
            ? environment.variables.get(select.field())
            : null;
    return variable != null
        ? variable.node()
        : finish(Select.of(operand, select.field(), false), operand);
  }

  private PlanNode call(CelExpr expr) {
    CelExpr.CelCall call = expr.call();
    if (LongSums.isSum(expr)) {
      PlanNode[] terms = plan(LongSums.termsOf(expr, regroupedSums));
      return finish(new Sum(terms), terms);
    }
    List<CelExpr> operands = new ArrayList<>(call.args());
    if (call.target().isPresent()) {
      operands.add(0, call.target().get());
    }
    PlanNode[] arguments = plan(operands);
    List<Overload> overloads = possibleOverloads(expr);
    Implementation first =
        overloads.isEmpty() ? BuiltIn.OPERATOR : overloads.get(0).implementation();
    PlanNode operator =
        first instanceof BuiltIn
            ? operator(call.function(), arguments, first == BuiltIn.EAGER_OR_VALUE)
            : null;
    if (operator != null && call.function().equals("_?_:_")) {
      return folder.fold(madeFrom(operator, arguments[1], arguments[2]), arguments);
    }
    if (operator != null && call.function().startsWith("_[")) {
      return folder.fold(madeFrom(operator, arguments[0]), arguments);
    }
    return finish(
        operator != null ? operator : invoke(call.function(), overloads, arguments), arguments);
  }

  private static @Nullable PlanNode operator(String name, PlanNode[] operands, boolean isEager) {
    return switch (name) {
      case "_&&_" -> new LogicNodes.Junction(operands[0], operands[1], false);
      case "_||_" -> new LogicNodes.Junction(operands[0], operands[1], true);
      case "!_" -> new LogicNodes.Not(operands[0]);
      case "_?_:_" -> new LogicNodes.Conditional(operands[0], operands[1], operands[2]);
      case "orValue" ->
          isEager && !(operands[1] instanceof ConstantNode)
              ? new LogicNodes.EagerOrValue(operands[0], operands[1])
              : new LogicNodes.OrValue(operands[0], operands[1]);
      case "or" -> new LogicNodes.Or(operands[0], operands[1]);
      case "_==_" -> OperatorNodes.equal(operands[0], operands[1], true);
      case "_!=_" -> OperatorNodes.equal(operands[0], operands[1], false);
      case "_<_", "_<=_", "_>_", "_>=_" -> OperatorNodes.order(name, operands[0], operands[1]);
      case "@in" -> OperatorNodes.in(operands[0], operands[1]);

      case "_-_", "_*_", "_/_", "_%_" ->
          new OperatorNodes.Calculate(name.charAt(1), operands[0], operands[1]);
      case "-_" -> new OperatorNodes.Negate(operands[0]);
      case "size" -> new OperatorNodes.Size(operands[0]);
      case "dyn" -> operands[0];
      case "_[_]", "_?._", "_[?_]" ->
          operands[1] instanceof ConstantNode key && key.value instanceof String field
              ? Select.of(operands[0], field, name.contains("?"))
              : new Index(operands[0], operands[1], name.contains("?"));
      default -> null;
    };
  }

  private List<Overload> possibleOverloads(CelExpr expr) {
    String name = expr.call().function();
    List<Overload> overloads = new ArrayList<>();
    Optional<CelReference> candidates = tree.getReference(expr.id());
    FunctionTable.Declared function = environment.functions.find(name);
    if (candidates.isPresent() && function != null) {
      for (Overload overload : function.overloads()) {
        if (candidates.get().overloadIds().contains(overload.declaration().overloadId())) {
          overloads.add(overload);
        }
      }
    }
    return overloads;
  }

  private PlanNode invoke(String name, List<Overload> overloads, PlanNode[] arguments) {
    if (name.equals("hasValue") && arguments[0] instanceof Select chain && chain.givesOptional()) {
      return new Select.HasValue(chain);
    }
    PlanNode[] prepared = arguments.clone();
    for (int i = 0; i < prepared.length; i++) {
      if (overloads.size() == 1 && overloads.get(0).takesRegex(i)) {
        prepared[i] = finish(new ComputedRegex(prepared[i]), prepared[i]);
      }
    }
    PlanNode invoke = new Invoke(name, overloads, prepared);
    invoke.isForeign =
        overloads.stream()
            .anyMatch(
                overload -> overload.implementation() instanceof Implementation.GivingForeignText);
    return invoke;
  }

  private PlanNode list(CelExpr.CelList list) {
    PlanNode[] elements = plan(list.elements());
    boolean[] optional = new boolean[elements.length];
    for (int index : list.optionalIndices()) {
      optional[index] = true;
    }
    return elements.length == 0
        ? new ConstantNode(ListValue.EMPTY)
        : finish(new LiteralNodes.OfList(elements, optional), elements);
  }

  private PlanNode map(CelExpr.CelMap map) {
    int size = map.entries().size();
    PlanNode[] keys = new PlanNode[size];
    PlanNode[] values = new PlanNode[size];
    boolean[] optional = new boolean[size];
    for (int i = 0; i < size; i++) {
      CelExpr.CelMap.Entry entry = map.entries().get(i);
      keys[i] = plan(entry.key());
      values[i] = plan(entry.value());
      optional[i] = entry.optionalEntry();
    }
    PlanNode node = new LiteralNodes.OfMap("map", keys, values, optional);
    return ConstantFolder.areConstant(keys)
        ? finish(node, values)
        : madeFrom(madeFrom(node, keys), values);
  }

  private PlanNode object(CelExpr expr) {
    List<CelExpr.CelStruct.Entry> entries = expr.struct().entries();
    PlanNode[] keys = new PlanNode[entries.size()];
    PlanNode[] values = new PlanNode[keys.length];
    boolean[] optional = new boolean[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = new ConstantNode(entries.get(i).fieldKey());
      values[i] = plan(entries.get(i).value());
      optional[i] = entries.get(i).optionalEntry();
    }
    return finish(
        new LiteralNodes.OfMap(tree.getTypeOrThrow(expr.id()).name(), keys, values, optional),
        values);
  }

  private PlanNode bind(CelExpr.CelComprehension binding) {
    PlanNode value = plan(binding.accuInit());
    int slot = localCount++;
    scope.push(
        Map.entry(
            binding.accuVar(),
            value instanceof ConstantNode ? value : madeFrom(new NameNodes.Bound(slot), value)));
    PlanNode body = plan(binding.result());
    scope.pop();
    return value instanceof ConstantNode
        ? body
        : madeFrom(new NameNodes.Bind(slot, value, body), body);
  }

  private PlanNode loop(CelExpr.CelComprehension loop) {
    PlanNode range = plan(loop.iterRange());
    int first = enterScope(loop.iterVar(), range);
    int second = loop.iterVar2().isEmpty() ? -1 : enterScope(loop.iterVar2(), range);
    int nodesBefore = nodeCount;
    // The shapes below are those that Macros makes.
    CelExpr.CelCall step = loop.loopStep().call();
    PlanNode filter = null;
    if (step.function().equals("_?_:_")) {
      filter = plan(step.args().get(0));
      step = step.args().get(1).call();
    }
    CelExpr last = step.args().get(step.args().size() - 1);
    PlanNode key = step.args().size() == 3 ? plan(step.args().get(1)) : null;
    PlanNode body = plan(loop.accuVar().equals(Macros.LIST) ? last.list().elements().get(0) : last);
    scope.pop();
    if (second >= 0) {
      scope.pop();
    }
    Loop.Header header = new Loop.Header(range, first, second, 1 + (nodeCount - nodesBefore) / 4);
    return switch (loop.accuVar()) {
      case Macros.ALL -> new Loop.Quantifier(header, body, false);
      case Macros.EXISTS -> new Loop.Quantifier(header, body, true);
      case Macros.EXISTS_ONE -> new Loop.ExistsOne(header, body);
      case Macros.LIST -> madeFrom(new Loop.ToList(header, filter, body), body);
      default -> madeFrom(new Loop.ToMap(header, filter, key, body), key, body);
    };
  }

  private int enterScope(String variable, PlanNode range) {
    scope.push(Map.entry(variable, madeFrom(new NameNodes.Local(localCount), range)));
    return localCount++;
  }
}
