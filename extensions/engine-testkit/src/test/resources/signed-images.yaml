apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: signed-images
spec:
  rules:
    - name: by-release
      match:
        any:
          - resources:
              kinds: [Pod]
      verifyImages:
        - imageReferences: ["registry.example/*"]
          failureAction: Enforce
          attestors:
            - entries:
                - keyless:
                    subject: release@example.com
                    issuer: https://login.example
                    rekor:
                      url: https://rekor.example
