package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.resources;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.secret;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.internal.host.GitHubLogin;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeyService;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.spi.Lookup;
import java.security.PublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whose logins and keys a policy gets: its namespace's, the resource's, the host's or a cloud's.
 */
class IdentitiesTest {
  private static final String IMAGE = "registry.example/app:v1";

  private final InMemoryRegistry content = InMemoryRegistry.create();
  private final ImageSigner signer = content.newKeySigner();
  private final List<String> sent = new CopyOnWriteArrayList<>();
  private final AtomicInteger cloudCalls = new AtomicInteger();
  private final List<JsonNode> secrets = new ArrayList<>();
  private Duration lifetime = Duration.ofHours(1);
  private String acceptedUser = "";
  private RegistryReply refusal = RegistryReply.loginRefused("UNAUTHORIZED");
  private Credentials hostsLogin;

  @BeforeEach
  void sign() {
    content.push(IMAGE, "{\"config\":{\"Env\":[\"TOKEN=hunter2\"]}}");
    signer.sign(IMAGE);
  }

  private final class Cloud implements LoginProvider, KeyService {
    @Override
    public String name() {
      return "amazon";
    }

    @Override
    public boolean serves(String registry) {
      return registry.equals("registry.example");
    }

    @Override
    public Lookup<Login> logIn(String registry, Deadline deadline) {
      return Lookup.found(
          Login.of(
              Credentials.password("cloud", "token" + cloudCalls.incrementAndGet()), lifetime));
    }

    @Override
    public String scheme() {
      return "awskms";
    }

    @Override
    public Lookup<PublicKey> find(String uri, Deadline deadline) {
      cloudCalls.incrementAndGet();
      return Lookup.found(KeyService.parseKey(signer.pem()));
    }
  }

  private PolicySet load(String policy) {
    ImageRegistry locked =
        request -> {
          request.credentials().ifPresent(login -> sent.add(login.secret()));
          return request.credentials().map(Credentials::username).orElse("").equals(acceptedUser)
              ? content.fetch(request)
              : refusal;
        };
    ImageSettings settings =
        content.settings().toBuilder()
            .registry(locked)
            .credentials((registry, repository, deadline) -> Lookup.ofNullable(hostsLogin))
            .loginProvider(new Cloud())
            .keyService(new Cloud())
            .build();
    return compile(
        PolicyEngine.builder()
            .extension(settings)
            .resources(resources(secrets.toArray(JsonNode[]::new))),
        policy);
  }

  private String answer(String policy, JsonNode pod) {
    return results(load(policy).evaluate(Request.create(pod))).get(0);
  }

  private String signedWith(String credentials) {
    return verifying("'imageRegistryCredentials':" + credentials + "," + attestors(key(signer)));
  }

  private static String inShop(String policy) {
    return policy
        .replace("ClusterPolicy", "Policy")
        .replace("{\"name\":\"p\"}", "{\"name\":\"p\",\"namespace\":\"shop\"}");
  }

  private void pullSecret(String namespace, String user) {
    String logins =
        "{'auths':{'registry.example':{'username':'" + user + "','password':'" + user + "'}}}";
    secrets.add(secret(namespace, "pull", ".dockerconfigjson", json(logins).toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pull", "kyverno/pull"})
  void aNamespacedPolicyCannotPrintAnImageWithThePlatformsSecret(String secret) {
    pullSecret("kyverno", "platform");
    acceptedUser = "platform";
    String printing =
        policy(
            rule(
                "r",
                "Pod",
                "'context':[{'name':'data','imageRegistry':{'reference':'"
                    + IMAGE
                    + "','imageRegistryCredentials':{'secrets':['"
                    + secret
                    + "']}}}],"
                    + "'validate':{'message':'{{ data.configData.config.Env[0] }}','deny':{'conditions':{'all':[{'key':'{{ data.image }}','operator':'NotEquals','value':''}]}}}"));

    assertThat(answer(inShop(printing), pod(IMAGE))).startsWith("error").doesNotContain("hunter2");
    assertThat(sent).isEmpty();
    assertThat(answer(printing, pod(IMAGE))).isEqualTo("fail: TOKEN=hunter2");
  }

  @Test
  void aNamespacedPolicyGetsItsOwnSecrets() {
    pullSecret("shop", "tenant");
    acceptedUser = "tenant";

    assertThat(answer(inShop(signedWith("{'secrets':['pull']}")), pod(IMAGE))).startsWith("pass");
  }

  @Test
  void aNamespacedPolicyGetsNoneOfTheHostsIdentities() {
    hostsLogin = Credentials.password("host", "host");
    acceptedUser = "host";
    secrets.add(secret("kyverno", "key", "cosign.pub", signer.pem()));
    assertThat(answer(inShop(signedWith("{'providers':['default','amazon']}")), pod(IMAGE)))
        .endsWith("UNAUTHORIZED");

    acceptedUser = "";
    assertThat(
            answer(
                inShop(verifying(attestors("{'keys':{'kms':'awskms:///alias/a'}}"))), pod(IMAGE)))
        .contains("may not use the host's key services");
    assertThat(
            answer(
                inShop(
                    verifying(
                        attestors("{'keys':{'secret':{'namespace':'kyverno','name':'key'}}}"))),
                pod(IMAGE)))
        .endsWith("may not read Secret kyverno/key");
    assertThat(sent).isEmpty();
    assertThat(cloudCalls).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRegistryThatHidesWhatALoginMayNotSeeIsAskedWithTheNext(boolean byDigest) {
    String digest = content.push("registry.example/app:v2");
    signer.sign(digest);
    JsonNode pod = pod(byDigest ? digest : IMAGE);
    pullSecret("kyverno", "first");
    pullSecret("platform", "second");
    refusal = RegistryReply.absent("NAME_UNKNOWN");
    String policy = signedWith("{'secrets':['pull','platform/pull']}");

    acceptedUser = "second";
    assertThat(answer(policy, pod)).startsWith("pass");
    acceptedUser = "neither";
    assertThat(answer(policy, pod)).contains(byDigest ? "no signatures found" : "NAME_UNKNOWN");
    assertThat(cloudCalls).hasValue(0);
  }

  @Test
  void aResourcesPullSecretsAreReadInItsOwnNamespace() {
    pullSecret("shop", "tenant");
    acceptedUser = "tenant";
    PolicySet policies = load(signedWith("{}"));
    JsonNode pod = with(pod(IMAGE), "spec/imagePullSecrets", "[{'name':'gone'},{'name':'pull'}]");

    assertThat(policies.evaluate(Request.create(pod)).problems()).isEmpty();
    assertThat(
            policies.evaluate(Request.create(with(pod, "metadata/namespace", "'bank'"))).allowed())
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'providers':['amazon']}"})
  void aCloudsLoginIsKeptAndGoesOnlyToItsOwnHosts(String credentials) {
    acceptedUser = "cloud";
    PolicySet policies = load(signedWith(credentials));

    assertThat(policies.evaluate(Request.create(pod("other.example/app:v1"))).allowed()).isFalse();
    assertThat(sent).isEmpty();
    assertThat(policies.evaluate(Request.create(pod(IMAGE))).problems()).isEmpty();
    assertThat(policies.evaluate(Request.create(pod(IMAGE))).problems()).isEmpty();
    assertThat(sent).containsOnly("token1");
  }

  @Test
  void aPolicyThatNamesProvidersGetsNoOthers() {
    acceptedUser = "cloud";

    assertThat(answer(signedWith("{'providers':['google']}"), pod(IMAGE))).endsWith("UNAUTHORIZED");
  }

  @Test
  void aLoginIsRenewedWithoutAGap() throws InterruptedException {
    acceptedUser = "cloud";
    lifetime = Duration.ofMillis(200);
    PolicySet policies = load(signedWith("{'providers':['amazon']}"));

    for (Deadline end = Deadline.after(Duration.ofMinutes(1));
        !sent.contains("token3");
        Thread.sleep(10)) {
      assertThat(end.isExpired()).isFalse();
      assertThat(policies.evaluate(Request.create(pod(IMAGE))).problems()).isEmpty();
    }
  }

  @Test
  void aKeyFromAServiceIsKeptForTheNextImage() {
    PolicySet policies = load(verifying(attestors("{'keys':{'kms':'awskms:///alias/a'}}")));
    signer.sign(content.push("registry.example/sidecar:v1"));

    assertThat(
            policies.evaluate(Request.create(pod(IMAGE, "registry.example/sidecar:v1"))).problems())
        .isEmpty();
    assertThat(cloudCalls).hasValue(1);
  }

  @Test
  void gitHubsTokenIsForItsRegistryAlone() {
    GitHubLogin gitHub = new GitHubLogin(Map.of("GITHUB_TOKEN", "token")::get);

    assertThat(gitHub.serves("ghcr.io")).isTrue();
    assertThat(gitHub.serves("ghcr.io.example")).isFalse();
    assertThat(
            gitHub
                .logIn("ghcr.io", Deadline.after(Duration.ZERO))
                .value()
                .orElseThrow()
                .credentials()
                .secret())
        .isEqualTo("token");
  }
}
