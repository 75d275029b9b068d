package dev.pratique.cel.internal.policy.publish;

import dev.pratique.BackgroundSettings;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.DeletingSpec;
import dev.pratique.cel.internal.policy.model.GeneratingSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import java.util.List;

/** What a controller has to know to carry out the rule of a CEL kind. */
public record BackgroundWork(
    boolean synchronizes,
    boolean appliesToExisting,
    boolean skipsOwnRequests,
    boolean usesServerSideApply,
    boolean deletesDroppedTargets,
    boolean orphansTargets,
    boolean mutatesScannedResource,
    boolean selectsByOldObject,
    boolean readsOldObject,
    List<String> targetKinds,
    String deletionPropagation)
    implements BackgroundSettings {

  /** Returns the settings of a rule that changes nothing. */
  public static BackgroundWork of(CommonSpec common, List<CelText> expressions) {
    return new BackgroundWork(
        false,
        false,
        true,
        false,
        false,
        false,
        false,
        selectsByLabels(common),
        readsOld(expressions),
        List.of(),
        "");
  }

  public static BackgroundWork of(GeneratingSpec spec) {
    return new BackgroundWork(
        spec.synchronize(),
        spec.generatesExisting(),
        spec.common().skipsBackgroundRequests(),
        spec.serverSideApply(),
        true,
        spec.orphans(),
        false,
        selectsByLabels(spec.common()),
        readsOld(spec.expressions()),
        List.of(),
        "");
  }

  public static BackgroundWork of(MutatingSpec spec) {
    boolean hasTargets = spec.targets() != null;
    return new BackgroundWork(
        false,
        spec.mutatesExisting(),
        spec.common().skipsBackgroundRequests(),
        false,
        false,
        false,
        !hasTargets,
        selectsByLabels(spec.common()),
        readsOld(spec.expressions()),
        hasTargets ? List.of("*") : List.of(),
        "");
  }

  public static BackgroundWork of(DeletingSpec spec) {
    return new BackgroundWork(
        false,
        false,
        true,
        false,
        false,
        false,
        false,
        false,
        false,
        List.of(),
        spec.propagation());
  }

  private static boolean selectsByLabels(CommonSpec common) {
    return !common.match().objectSelector().selectsEverything();
  }

  private static boolean readsOld(List<CelText> expressions) {
    return expressions.stream().anyMatch(each -> each.mayRead("oldObject"));
  }

  @Override
  public boolean reappliesOnTrigger() {
    return usesServerSideApply;
  }
}
