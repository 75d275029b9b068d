#!/usr/bin/env python3
"""Writes the table of every policy kind's fields, which SchemaCheck reads.

  kubectl get --raw /openapi/v2 > openapi.json    # with MutatingAdmissionPolicy switched on
  policy-schema.py KYVERNO/config/crds openapi.json \\
      > ../main/resources/dev/pratique/internal/document/schema/policy-schema.txt

Each line defines a shape, from shapes defined above it, or names the shape of a kind. Needs PyYAML.
"""
import json
import sys
from pathlib import Path

import yaml

ADMISSION_GROUP = "admissionregistration.k8s.io"
# Versions that the API server no longer serves, or not by default, with the fields of the one that it does.
OLDER_VERSIONS = {"v1": ["v1beta1", "v1alpha1"], "v1beta1": ["v1alpha1"]}
METADATA = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"

definitions = json.loads(Path(sys.argv[2]).read_text())["definitions"]
shapes = {}


def shape(schema):
    if "$ref" in schema:
        return shape(definitions[schema["$ref"].rsplit("/", 1)[1]])
    kind = schema.get("type", "any")
    if "properties" in schema:
        required = {name for name in schema.get("required", []) if "default" not in schema["properties"][name]}
        words = ["object"] + [f"{name}{'!' * (name in required)}={shape(field)}" for name, field in sorted(schema["properties"].items())]
    elif kind == "object":
        words = ["map", shape(schema.get("additionalProperties", {}))]
    elif kind == "array":
        words = ["list", shape(schema["items"])]
    else:
        words = [kind] + schema.get("enum", [])
    return shapes.setdefault("\t".join(words), f"s{len(shapes)}")


def document(schema):
    fields = {**schema["properties"], "metadata": definitions[METADATA], "status": {}}
    return shape({"properties": fields, "required": ["metadata", "spec"]})


kinds = {}
for file in sorted(Path(sys.argv[1]).rglob("*.yaml")):
    spec = yaml.safe_load(file.read_text())["spec"]
    name = spec["names"]["kind"]
    if name.endswith(("Policy", "PolicyException", "GlobalContextEntry")):
        for version in spec["versions"]:
            if version["served"]:
                kinds[f"{spec['group']}/{version['name']} {name}"] = document(version["schema"]["openAPIV3Schema"])
for schema in definitions.values():
    for gvk in schema.get("x-kubernetes-group-version-kind", []):
        if gvk["group"] == ADMISSION_GROUP and gvk["kind"].endswith(("AdmissionPolicy", "AdmissionPolicyBinding")):
            for version in [gvk["version"]] + OLDER_VERSIONS.get(gvk["version"], []):
                kinds.setdefault(f"{ADMISSION_GROUP}/{version} {gvk['kind']}", document(schema))

print("# Made by src/tools/policy-schema.py from the CRDs of Kyverno and the OpenAPI of Kubernetes (both Apache-2.0).")
for words, name in shapes.items():
    print(name, words, sep="\t")
for kind, name in kinds.items():
    print("kind", *kind.split(), name, sep="\t")
