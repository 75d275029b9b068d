apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata:
  name: pinned-images
policies: [../pinned-images.yaml]
resources: [pods.yaml]
results:
- {policy: pinned-images, kind: Pod, resources: [pinned], result: pass}
- {policy: pinned-images, kind: Pod, resources: [floating], result: fail}
