apiVersion: v1
kind: Pod
metadata:
  name: fixture
spec:
  containers:
  - name: app
    image: registry.example/app:latest
