apiVersion: v2
name: pratique
description: Enforces Kyverno policies in a cluster.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
