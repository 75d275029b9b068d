# The kinds that crds.install defines, by group. The first version is the one that is stored, as in
# Kyverno's definitions, so that those can later be applied over these.
kyverno.io:
  - {kind: ClusterPolicy, short: cpol, scope: Cluster, versions: [v1, v2beta1]}
  - {kind: Policy, short: pol, scope: Namespaced, versions: [v1, v2beta1]}
  - {kind: ClusterCleanupPolicy, short: ccleanpol, scope: Cluster, versions: [v2, v2beta1]}
  - {kind: CleanupPolicy, short: cleanpol, scope: Namespaced, versions: [v2, v2beta1]}
  - {kind: PolicyException, short: polex, scope: Namespaced, versions: [v2, v2beta1]}
  - {kind: GlobalContextEntry, short: gctxentry, scope: Cluster, versions: [v2beta1, v2, v2alpha1]}
policies.kyverno.io:
  - {kind: ValidatingPolicy, short: vpol, scope: Cluster, versions: [v1beta1, v1, v1alpha1]}
  - {kind: MutatingPolicy, short: mpol, scope: Cluster, versions: [v1beta1, v1, v1alpha1]}
  - {kind: GeneratingPolicy, short: gpol, scope: Cluster, versions: [v1beta1, v1, v1alpha1]}
  - {kind: DeletingPolicy, short: dpol, scope: Cluster, versions: [v1beta1, v1, v1alpha1]}
  - {kind: ImageValidatingPolicy, short: ivpol, scope: Cluster, versions: [v1beta1, v1, v1alpha1]}
  - {kind: NamespacedValidatingPolicy, short: nvpol, scope: Namespaced, versions: [v1beta1, v1]}
  - {kind: NamespacedMutatingPolicy, short: nmpol, scope: Namespaced, versions: [v1beta1, v1]}
  - {kind: NamespacedGeneratingPolicy, short: ngpol, scope: Namespaced, versions: [v1beta1, v1]}
  - {kind: NamespacedDeletingPolicy, short: ndpol, scope: Namespaced, versions: [v1beta1, v1]}
  - {kind: NamespacedImageValidatingPolicy, short: nivpol, scope: Namespaced, versions: [v1beta1, v1]}
  - {kind: PolicyException, scope: Namespaced, versions: [v1beta1, v1, v1alpha1]}
wgpolicyk8s.io:
  - {kind: PolicyReport, short: polr, scope: Namespaced, versions: [v1alpha2]}
  - {kind: ClusterPolicyReport, short: cpolr, scope: Cluster, versions: [v1alpha2]}
