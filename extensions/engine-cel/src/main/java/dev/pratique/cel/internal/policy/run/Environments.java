package dev.pratique.cel.internal.policy.run;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.cel.internal.library.UserFunctions;
import dev.pratique.cel.internal.library.kubernetes.KubernetesLibrary;
import dev.pratique.cel.internal.library.kyverno.KyvernoOrValue;
import dev.pratique.cel.internal.library.source.SourceLibrary;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.internal.extension.Toolchain;

/** The names that each family of policies may use. */
public final class Environments {
  private static final CelEnvironment REQUEST =
      Libraries.STANDARD
          .withInput("object", "dyn", host -> Run.of(host).object())
          .withInput("oldObject", "dyn", host -> Run.of(host).oldObject())
          .withInput("request", "dyn", host -> new RequestValue(Run.of(host).request()))
          .withInput("namespaceObject", "dyn", host -> Run.of(host).namespaceObject())
          .withInput(
              "authorizer",
              KubernetesLibrary.AUTHORIZER,
              host -> KubernetesLibrary.authorizer(Run.of(host).request().path("userInfo")))
          .withInput(
              "authorizer.requestResource",
              KubernetesLibrary.RESOURCE_CHECK,
              host -> KubernetesLibrary.requestResource(Run.of(host).request()));

  /** For Kubernetes' admission policies, and for CEL in a ClusterPolicy. */
  public static final CelEnvironment KUBERNETES =
      REQUEST.withInput("params", "dyn", host -> Run.of(host).params());

  private Environments() {}

  /**
   * Returns the names for the kinds of {@code policies.kyverno.io}. Keep it for the engine's life.
   */
  public static CelEnvironment kyverno(Toolchain toolchain) {
    return UserFunctions.addTo(Autogen.declare(REQUEST), toolchain.settings().celFunctions())
        .withLibrary(new KyvernoOrValue())
        .withLibrary(new SourceLibrary(toolchain))
        .withInput(
            "exceptions", "map<string, list<string>>", host -> Run.of(host).exceptionLists());
  }
}
