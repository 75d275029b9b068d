apiVersion: v1
kind: Pod
metadata:
  name: pinned
spec:
  containers:
  - name: app
    image: registry.example/app:1.4
---
apiVersion: v1
kind: Pod
metadata:
  name: floating
spec:
  containers:
  - name: app
    image: registry.example/app:latest
