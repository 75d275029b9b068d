# Violations that are tolerated for now. Pratique removes each one when it is mended.
file: deploy/legacy/billing.yaml
violations:
- resource: default/Deployment/billing
  policy: pinned-images
  at: fail 3d7c352f3db7
