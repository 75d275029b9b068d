apiVersion: v1
kind: ConfigMap
metadata: {namespace: shop, name: teams}
data: {web: storefront}
