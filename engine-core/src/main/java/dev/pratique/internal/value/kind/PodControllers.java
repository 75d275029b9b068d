package dev.pratique.internal.value.kind;

import java.util.List;
import java.util.Optional;

/** Kubernetes' own kinds that make Pods from a template. */
public final class PodControllers {
  /** Where most controllers keep their Pod template. */
  public static final List<String> TEMPLATE = List.of("spec", "template");

  /** Where a CronJob keeps it. */
  public static final List<String> JOB_TEMPLATE =
      List.of("spec", "jobTemplate", "spec", "template");

  /** In the order in which Kyverno lists them in a generated rule. */
  public static final List<Controller> ALL =
      List.of(
          new Controller("apps", "DaemonSet", "daemonsets", TEMPLATE),
          new Controller("apps", "Deployment", "deployments", TEMPLATE),
          new Controller("batch", "Job", "jobs", TEMPLATE),
          new Controller("apps", "ReplicaSet", "replicasets", TEMPLATE),
          new Controller("", "ReplicationController", "replicationcontrollers", TEMPLATE),
          new Controller("apps", "StatefulSet", "statefulsets", TEMPLATE),
          new Controller("batch", "CronJob", "cronjobs", JOB_TEMPLATE));

  /** A kind of controller, with the path from one of its objects to the Pod template. */
  public record Controller(String group, String kind, String plural, List<String> templatePath) {}

  private PodControllers() {}

  public static Optional<Controller> ofKind(String kind) {
    return ALL.stream().filter(controller -> controller.kind().equals(kind)).findFirst();
  }

  public static Optional<Controller> ofPlural(String plural) {
    return ALL.stream().filter(controller -> controller.plural().equals(plural)).findFirst();
  }
}
