pratique:
  policies: classpath:policies
management:
  endpoint.health.probes.enabled: true
  endpoints.web.exposure.include: health, metrics
---
# With --spring.profiles.active=kubernetes it serves TLS and registers itself with the API server.
spring.config.activate.on-profile: kubernetes
tls: /etc/webhook/tls
server:
  port: 8443
  ssl.bundle: webhook
spring.ssl.bundle.pem.webhook:
  reload-on-update: true
  keystore:
    certificate: file:${tls}/tls.crt
    private-key: file:${tls}/tls.key
pratique.registration:
  service: webhook
  ca-bundle: ${tls}/ca.crt
