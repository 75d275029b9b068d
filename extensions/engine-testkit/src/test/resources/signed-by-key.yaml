apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: signed-by-key
spec:
  rules:
    - name: by-release-key
      match:
        any:
          - resources:
              kinds: [Pod]
      verifyImages:
        - imageReferences: ["registry.example/*"]
          failureAction: Enforce
          attestors:
            - entries:
                - keys:
                    publicKeys: k8s://kyverno/release-key
