apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: misspelt}
spec:
  rules:
  - name: labelled
    match: {any: [{resources: {kinds: [Deploymnet]}}]}
    validate: {pattern: {metadata: {labels: {team: "?*"}}}}
