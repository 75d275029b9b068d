---
# Source: shop/templates/ingress.yaml
---
# Source: shop/templates/reader.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-reader
rules:
---
# Source: shop/templates/search.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-search
  annotations:
spec:
  template:
    spec:
      securityContext:
        {}
      containers:
        - name: index
          image: "registry.example.com/search:2.0"
          resources:
            limits:
              cpu: 2
              memory: 4Gi
