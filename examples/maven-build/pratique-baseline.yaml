# Violations that are tolerated for now. Pratique removes each one when it is mended.
file: deploy/legacy/billing.yaml
violations:
- resource: default/Deployment/billing
  policy: pinned-images
  at: /spec/template/spec/containers/[billing]/image
