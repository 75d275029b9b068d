apiVersion: v1
kind: Pod
metadata:
  name: old
spec:
  containers:
  - name: app
    image: registry.example/app:latest
