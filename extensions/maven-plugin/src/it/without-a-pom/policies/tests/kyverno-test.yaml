apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: pinned-images}
policies: [../pinned-images.yaml]
resources: [fixture.yaml]
results: [{policy: pinned-images, resources: [fixture], result: fail}]
