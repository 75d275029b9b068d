package dev.pratique.internal.value.kind;

import static java.util.Objects.requireNonNull;

import dev.pratique.spi.ApiResource;
import dev.pratique.spi.KindDiscovery;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds that the host's discovery names, then those of Kubernetes itself. Thread-safe. */
public final class KindCatalog {
  private record Index(
      List<ApiResource> discovered,
      List<ApiResource> all,
      Map<String, List<ApiResource>> byKind,
      Map<String, List<ApiResource>> byPlural) {}

  private final KindDiscovery discovery;
  private volatile @Nullable Index index;

  public KindCatalog(KindDiscovery discovery) {
    this.discovery = discovery;
  }

  public List<ApiResource> all() {
    return index().all;
  }

  /** Returns every group and version that has a kind of this name, the preferred one first. */
  public List<ApiResource> named(String kind) {
    return index().byKind.getOrDefault(kind, List.of());
  }

  /** Finds a kind by its name in API paths, in any version of its group. */
  public Optional<ApiResource> byPlural(String group, String plural) {
    return inGroup(index().byPlural.getOrDefault(plural, List.of()), group);
  }

  /** Finds a kind in any version of its group. */
  public Optional<ApiResource> byKind(String group, String kind) {
    return inGroup(named(kind), group);
  }

  /**
   * Returns a kind's name in API paths, guessed as Kubernetes' clients do if the kind is not known.
   */
  public String pluralOf(String group, String kind) {
    return byKind(group, kind).map(ApiResource::plural).orElseGet(() -> guessPlural(kind));
  }

  public static boolean isBuiltInAndClusterScoped(String apiVersion, String kind) {
    String group = groupOf(apiVersion);
    return BuiltInKinds.ALL.stream()
        .anyMatch(
            known ->
                !known.isNamespaced() && known.kind().equals(kind) && known.group().equals(group));
  }

  /** Returns the group of an {@code apiVersion}; empty for the core group. */
  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  public static String versionOf(String apiVersion) {
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }

  private static Optional<ApiResource> inGroup(List<ApiResource> candidates, String group) {
    for (ApiResource candidate : candidates) {
      if (candidate.group().equals(group)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  private static String guessPlural(String kind) {
    String singular = kind.toLowerCase(Locale.ROOT);
    if (singular.endsWith("s")
        || singular.endsWith("x")
        || singular.endsWith("ch")
        || singular.endsWith("sh")) {
      return singular + "es";
    }
    boolean consonantAndY =
        singular.length() > 1
            && singular.endsWith("y")
            && "aeiou".indexOf(singular.charAt(singular.length() - 2)) < 0;
    return consonantAndY ? singular.substring(0, singular.length() - 1) + "ies" : singular + "s";
  }

  private Index index() {
    Index current = index;
    List<ApiResource> discovered;
    try {
      discovered = requireNonNull(discovery.resources());
    } catch (RuntimeException e) {
      System.getLogger("dev.pratique")
          .log(
              System.Logger.Level.WARNING,
              "kind discovery failed; its last answer stays in use",
              e);
      discovered = current == null ? List.of() : current.discovered;
    }
    if (current == null
        || (current.discovered != discovered && !current.discovered.equals(discovered))) {
      Set<ApiResource> all = new LinkedHashSet<>(discovered);
      all.addAll(BuiltInKinds.ALL);
      current =
          new Index(
              discovered,
              List.copyOf(all),
              grouped(all, ApiResource::kind),
              grouped(all, ApiResource::plural));
      index = current;
    }
    return current;
  }

  private static Map<String, List<ApiResource>> grouped(
      Set<ApiResource> all, Function<ApiResource, String> name) {
    return all.stream().collect(Collectors.groupingBy(name));
  }

  /** The kinds that every cluster with Kyverno's CRDs serves. A star marks a cluster-scoped one. */
  private static final class BuiltInKinds {
    private static final String TABLE =
        """
        v1 Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate
        v1 ReplicationController ResourceQuota Secret Service ServiceAccount
        v1 *ComponentStatus *Namespace *Node *PersistentVolume
        admissionregistration.k8s.io/v1 *MutatingWebhookConfiguration *ValidatingWebhookConfiguration
        admissionregistration.k8s.io/v1 *ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding
        admissionregistration.k8s.io/v1beta1 *MutatingAdmissionPolicy *MutatingAdmissionPolicyBinding
        apiextensions.k8s.io/v1 *CustomResourceDefinition
        apiregistration.k8s.io/v1 *APIService
        apps/v1 ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet
        authentication.k8s.io/v1 *SelfSubjectReview *TokenReview
        authorization.k8s.io/v1 LocalSubjectAccessReview *SelfSubjectAccessReview
        authorization.k8s.io/v1 *SelfSubjectRulesReview *SubjectAccessReview
        autoscaling/v2 HorizontalPodAutoscaler
        batch/v1 CronJob Job
        certificates.k8s.io/v1 *CertificateSigningRequest
        coordination.k8s.io/v1 Lease
        discovery.k8s.io/v1 EndpointSlice
        events.k8s.io/v1 Event
        flowcontrol.apiserver.k8s.io/v1 *FlowSchema *PriorityLevelConfiguration
        networking.k8s.io/v1 Ingress NetworkPolicy *IngressClass *IPAddress *ServiceCIDR
        node.k8s.io/v1 *RuntimeClass
        policy/v1 PodDisruptionBudget
        rbac.authorization.k8s.io/v1 Role RoleBinding *ClusterRole *ClusterRoleBinding
        resource.k8s.io/v1 ResourceClaim ResourceClaimTemplate *DeviceClass *ResourceSlice
        scheduling.k8s.io/v1 *PriorityClass
        storage.k8s.io/v1 CSIStorageCapacity *CSIDriver *CSINode *StorageClass *VolumeAttachment
        storage.k8s.io/v1 *VolumeAttributesClass
        kyverno.io/v1 Policy *ClusterPolicy
        kyverno.io/v2 CleanupPolicy PolicyException *ClusterCleanupPolicy *GlobalContextEntry
        """;

    static final List<ApiResource> ALL = TABLE.lines().flatMap(BuiltInKinds::parse).toList();

    private static Stream<ApiResource> parse(String line) {
      String[] words = line.split(" ", -1);
      return Arrays.stream(words)
          .skip(1)
          .map(
              word -> {
                String kind = word.replace("*", "");
                String plural = kind.equals("Endpoints") ? "endpoints" : guessPlural(kind);
                return word.startsWith("*")
                    ? ApiResource.clusterScoped(words[0], kind, plural)
                    : ApiResource.namespaced(words[0], kind, plural);
              });
    }
  }
}
