package dev.pratique.cel.internal.policy.run;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.cel.internal.library.UserFunctions;
import dev.pratique.cel.internal.library.kubernetes.KubernetesLibrary;
import dev.pratique.cel.internal.library.kyverno.KyvernoOrValue;
import dev.pratique.cel.internal.library.source.SourceLibrary;
import dev.pratique.internal.extension.Toolchain;

/** The names that each family of policies may use in one engine. Immutable. */
public final class Environments {
  private final CelEnvironment kubernetes;
  private final CelEnvironment kyverno;
  private final CelEnvironment sources;

  public Environments(Toolchain toolchain) {
    CelEnvironment standard =
        UserFunctions.addTo(Libraries.STANDARD, toolchain.settings().celFunctions());
    this.kubernetes = withParams(standard);
    this.sources =
        standard
            .withLibrary(new SourceLibrary(toolchain))
            .withInput(
                "exceptions",
                "map<string, list<string>>",
                inputs -> Run.of(inputs).exceptionLists());
    this.kyverno = withRequest(sources).withLibrary(new KyvernoOrValue());
  }

  /** Returns the names that an expression has when the API server itself runs it. */
  public static CelEnvironment ofApiServer() {
    return withParams(Libraries.OF_API_SERVER);
  }

  private static CelEnvironment withParams(CelEnvironment base) {
    return withRequest(base).withInput("params", "dyn", inputs -> Run.of(inputs).params());
  }

  private static CelEnvironment withRequest(CelEnvironment base) {
    return base.withInput("object", "dyn", inputs -> Run.of(inputs).object())
        .withInput("oldObject", "dyn", inputs -> Run.of(inputs).oldObject())
        .withInput("request", "dyn", inputs -> new RequestValue(Run.of(inputs).request()))
        .withInput("namespaceObject", "dyn", inputs -> Run.of(inputs).namespaceObject())
        .withInput(
            "authorizer",
            KubernetesLibrary.AUTHORIZER,
            inputs -> KubernetesLibrary.authorizer(Run.of(inputs).request().path("userInfo")))
        .withInput(
            "authorizer.requestResource",
            KubernetesLibrary.RESOURCE_CHECK,
            inputs -> KubernetesLibrary.requestResource(Run.of(inputs).request()));
  }

  /** Returns the names for Kubernetes' admission policies, and for CEL in a ClusterPolicy. */
  public CelEnvironment kubernetes() {
    return kubernetes;
  }

  /** Returns the names for the kinds of {@code policies.kyverno.io}. */
  public CelEnvironment kyverno() {
    return kyverno;
  }

  /** Returns Kyverno's data sources without an admission request, for the authorization modes. */
  public CelEnvironment sources() {
    return sources;
  }
}
