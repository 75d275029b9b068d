package dev.pratique.cel.internal.language;

import dev.cel.checker.CelCheckerBuilder;
import dev.cel.checker.CelCheckerLegacyImpl;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.pratique.cel.internal.language.function.Types;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes one expression through cel-java's parser and checker, and then through the planner. */
final class ProgramCompiler {
  private final CelEnvironment environment;
  private final String source;

  ProgramCompiler(CelEnvironment environment, String source) {
    this.environment = environment;
    this.source = source;
  }

  CompileResult compile(List<String> resultTypes) {
    CelAbstractSyntaxTree checked;
    Set<Long> regroupedSums;
    try {
      ParsedExpression expression = ParsedExpression.parse(source);
      CelAbstractSyntaxTree parsed = expression.tree();
      regroupedSums = expression.regroupedSums();
      if (SyntaxTrees.mayHaveHugeType(parsed.getExpr())) {
        return new CompileResult(
            List.of(new CompileError(0, "maps with computed keys are nested too deeply")));
      }
      CelCheckerBuilder checker =
          CelCheckerLegacyImpl.newBuilder().setOptions(ParsedExpression.OPTIONS);
      new Declarations(environment, checker).addFor(parsed.getExpr());
      checked = checker.build().check(parsed).getAst();
    } catch (CelValidationException e) {
      return new CompileResult(e.getErrors().stream().map(this::problem).toList());
    }
    CelType type = checked.getResultType();
    if (!resultTypes.isEmpty()
        && resultTypes.stream().noneMatch(wanted -> mayBe(Types.parse(wanted), type))) {
      String wanted =
          resultTypes.stream()
              .map(name -> CelTypes.format(Types.parse(name)))
              .collect(Collectors.joining(" or "));
      return new CompileResult(
          List.of(
              new CompileError(
                  0, "must evaluate to " + wanted + " but got " + CelTypes.format(type))));
    }
    Planner planner = new Planner(environment, checked, regroupedSums);
    PlanNode root = planner.plan(checked.getExpr());
    return new CompileResult(
        new Program(source, root, type, planner.localCount(), environment.variableSlots));
  }

  private static boolean mayBe(CelType wanted, CelType actual) {
    if (wanted.kind().isDyn() || actual.kind().isDyn()) {
      return true;
    }
    boolean same = wanted.name().equals(actual.name());
    for (int i = 0; same && i < wanted.parameters().size(); i++) {
      same = mayBe(wanted.parameters().get(i), actual.parameters().get(i));
    }
    return same;
  }

  // cel-java counts lines from 1, and columns in code points from 0.
  private CompileError problem(CelIssue issue) {
    int offset = 0;
    for (int line = 1; line < issue.getSourceLocation().getLine(); line++) {
      int end = source.indexOf('\n', offset);
      offset = end < 0 ? source.length() : end + 1;
    }
    for (int column = issue.getSourceLocation().getColumn();
        column > 0 && offset < source.length();
        column--) {
      offset = source.offsetByCodePoints(offset, 1);
    }
    String message = issue.getMessage().replace(" (in container '')", "");
    int candidates = message.indexOf(" (candidates: ");
    return new CompileError(offset, candidates < 0 ? message : message.substring(0, candidates));
  }
}
