package dev.pratique.internal.classic.jmespath;

import dev.pratique.internal.value.json.AuthoredText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of one expression into nodes, and finds the functions that it calls. */
final class NodeCompiler {
  private static final Set<String> ALWAYS_LOADED = Set.of("request", "element");

  private final Functions functions;
  private final boolean community;
  private final List<InvalidExpressionException> flaws = new ArrayList<>();
  private final List<String> skippableNames = new ArrayList<>();
  private int skippableOperands;

  NodeCompiler(Functions functions, boolean community) {
    this.functions = functions;
    this.community = community;
  }

  /** Returns the calls so far that fail whenever they are reached. */
  List<InvalidExpressionException> flaws() {
    return List.copyOf(flaws);
  }

  /** Returns the names so far that start a path on the right of {@code ||} or {@code &&}. */
  List<String> skippableNames() {
    return List.copyOf(skippableNames);
  }

  ExpressionNode compile(JmesPath tree) {
    if (tree instanceof JmesPath.Key) {
      return path(List.of(tree));
    } else if (tree instanceof JmesPath.Path path) {
      return path(path.steps());
    } else if (tree instanceof JmesPath.Current) {
      return Paths.CURRENT;
    } else if (tree instanceof JmesPath.ComputedKey key) {
      return new Paths.ComputedField(compile(key.name()));
    } else if (tree instanceof JmesPath.Index index) {
      return new Paths.Index(index.index());
    } else if (tree instanceof JmesPath.Literal literal) {
      return new Literals.Constant(AuthoredText.mark(literal.value()));
    } else if (tree instanceof JmesPath.FilledText text) {
      return new Literals.Filled(text, false);
    } else if (tree instanceof JmesPath.FilledJson json) {
      return new Literals.Filled(json.text(), true);
    } else if (tree instanceof JmesPath.SelectList list) {
      return new Multiselect.OfList(all(list.elements()));
    } else if (tree instanceof JmesPath.SelectObject object) {
      return new Multiselect.OfObject(
          all(object.entries().stream().map(JmesPath.SelectObject.Entry::key).toList()),
          all(object.entries().stream().map(JmesPath.SelectObject.Entry::value).toList()));
    } else if (tree instanceof JmesPath.FunctionCall call) {
      List<ExpressionNode> arguments = all(call.arguments());
      ExpressionNode extension = community ? CommunityFunctions.call(call.name(), arguments) : null;
      return extension != null ? extension : functions.call(call, arguments, flaws::add);
    } else if (tree instanceof JmesPath.Reference reference) {
      return new CallNode.Reference(compile(reference.target()));
    }
    ExpressionNode projection = projection(tree);
    return projection != null ? projection : operator(tree);
  }

  private @Nullable ExpressionNode projection(JmesPath tree) {
    if (tree instanceof JmesPath.ListProjection list) {
      return new Projection.OfList(compile(list.source()), compile(list.each()));
    } else if (tree instanceof JmesPath.ValueProjection values) {
      return new Projection.OfValues(compile(values.source()), compile(values.each()));
    } else if (tree instanceof JmesPath.FlattenProjection flatten) {
      return Projection.flatten(compile(flatten.source()), compile(flatten.each()));
    } else if (tree instanceof JmesPath.FilterProjection filter) {
      return new Projection.Filter(
          compile(filter.source()), compile(filter.condition()), compile(filter.each()));
    } else if (tree instanceof JmesPath.SliceProjection bounds) {
      ExpressionNode source = compile(bounds.source());
      ExpressionNode slice = new Paths.Slice(bounds.start(), bounds.stop(), bounds.step());
      return community
          ? new CommunityNodes.Slice(source, slice, compile(bounds.each()))
          : new Projection.OfList(
              Paths.chain(
                  bounds.source() instanceof JmesPath.Current
                      ? List.of(slice)
                      : List.of(source, slice)),
              compile(bounds.each()));
    }
    return null;
  }

  private ExpressionNode operator(JmesPath tree) {
    if (tree instanceof JmesPath.Or or) {
      return new OperatorNodes.Or(shortCircuited(or.operands()));
    } else if (tree instanceof JmesPath.And and) {
      return new OperatorNodes.And(shortCircuited(and.operands()));
    } else if (tree instanceof JmesPath.Pipe pipe) {
      return new OperatorNodes.Pipe(all(pipe.stages()));
    } else if (tree instanceof JmesPath.Not not) {
      return new OperatorNodes.Not(compile(not.operand()));
    } else if (tree instanceof JmesPath.Comparison comparison) {
      return new OperatorNodes.Comparison(
          comparison.relation(), compile(comparison.left()), compile(comparison.right()));
    } else if (tree instanceof JmesPath.Arithmetic sum) {
      return new CommunityNodes.Arithmetic(
          sum.operator(), compile(sum.left()), compile(sum.right()));
    } else if (tree instanceof JmesPath.Let let) {
      return new CommunityNodes.Let(let.names(), all(let.values()), compile(let.body()));
    }
    return new CommunityNodes.Variable(((JmesPath.Variable) tree).name());
  }

  /** Keys that follow one another become one node. */
  private ExpressionNode path(List<JmesPath> steps) {
    if (skippableOperands > 0
        && steps.get(0) instanceof JmesPath.Key first
        && !ALWAYS_LOADED.contains(first.name())) {
      skippableNames.add(first.name());
    }
    List<ExpressionNode> nodes = new ArrayList<>();
    for (int at = 0; at < steps.size(); ) {
      List<String> keys = new ArrayList<>();
      while (at < steps.size() && steps.get(at) instanceof JmesPath.Key key) {
        keys.add(key.name());
        at++;
      }
      nodes.add(keys.isEmpty() ? compile(steps.get(at++)) : Paths.fields(keys));
    }
    return Paths.chain(nodes);
  }

  private List<ExpressionNode> shortCircuited(List<JmesPath> operands) {
    List<ExpressionNode> nodes = all(operands.subList(0, 1));
    skippableOperands++;
    nodes.addAll(all(operands.subList(1, operands.size())));
    skippableOperands--;
    return nodes;
  }

  private List<ExpressionNode> all(List<JmesPath> trees) {
    List<ExpressionNode> nodes = new ArrayList<>(trees.size());
    for (JmesPath tree : trees) {
      nodes.add(compile(tree));
    }
    return nodes;
  }
}
