apiVersion: v1
kind: Pod
metadata:
  name: new
spec:
  containers:
  - name: app
    image: registry.example/app:latest
