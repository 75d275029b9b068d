apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: known-teams
spec:
  rules:
    - name: team-is-active
      match:
        any:
          - resources:
              kinds: [Pod]
      context:
        - name: team
          apiCall:
            service:
              url: https://teams.example/{{ request.object.metadata.labels.team }}
      validate:
        failureAction: Enforce
        message: The team has been dissolved.
        deny:
          conditions:
            any:
              - key: "{{ team.active }}"
                operator: Equals
                value: false
