package dev.pratique.cel.internal.policy.image;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.cel.internal.policy.validate.Validations;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.Optional;

/** The body of an ImageValidatingPolicy. Immutable. */
public final class ImageValidatingPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("success");

  private final Autogen autogen;
  private final ImageSettings settings;
  private final Conditions conditions;
  private final Validations validations;

  /** The service is missing only after that has been reported. */
  public ImageValidatingPolicy(
      Field spec, Autogen autogen, CelEnvironment names, Optional<ImageService> service) {
    ExpressionCompiler expressions =
        autogen
            .redirecting(new ExpressionCompiler(ImageRun.forValidations(names)), "spec", "metadata")
            .withVariables(spec.get("variables"));
    this.autogen = autogen;
    this.settings =
        ImageSettings.compile(
            spec, expressions, new ExpressionCompiler(ImageRun.forReferences(names)), service);
    this.conditions = Conditions.of(spec, expressions);
    this.validations = new Validations(spec.get("validations"), "", expressions);
    for (Field setting : spec.get("validationConfigurations").entries()) {
      if (setting.booleanOr(false)) {
        setting.warning(
            Code.UNSUPPORTED,
            "`" + setting.key() + "` has no effect, as in Kyverno 1.17.1",
            "say it in `validations`, or use a ClusterPolicy with `verifyImages`");
      }
    }
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = autogen.aim(new ImageRun(context, settings));
    try {
      return conditions.hold(run) ? validations.check(run, PASS) : Outcome.none();
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }
}
