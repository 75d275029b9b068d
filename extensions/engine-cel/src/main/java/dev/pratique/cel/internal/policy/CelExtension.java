package dev.pratique.cel.internal.policy;

import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Toolchain;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Is loaded whenever any extension is looked for, so it touches nothing else until CEL is needed.
 */
public final class CelExtension implements Extension {
  @Override
  public Set<String> groups() {
    return Set.of(CelKinds.KYVERNO, CelKinds.KUBERNETES);
  }

  @Override
  public List<PolicyKind> kinds(Toolchain toolchain) {
    return CelKinds.of(toolchain);
  }

  @Override
  public Optional<CelSupport> cel(Toolchain toolchain) {
    return Optional.of(new EmbeddedCel(toolchain));
  }
}
