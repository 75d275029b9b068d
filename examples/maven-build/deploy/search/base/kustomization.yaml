resources:
- search.yaml
