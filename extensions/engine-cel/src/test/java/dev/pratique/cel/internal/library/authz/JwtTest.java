package dev.pratique.cel.internal.library.authz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.Base64URL;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.cel.Authorization;
import dev.pratique.cel.HttpCheck;
import dev.pratique.cel.RequestAuthorizer;
import dev.pratique.cel.internal.language.Evaluations;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.source.HttpCalls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tokens are signed with the JDK's primitives, not with the library that checks them. */
class JwtTest {
  private static final long NOW = Evaluations.NOW.getEpochSecond();
  private static final KeyPair RSA = generate("RSA", 2048);
  private static final KeyPair EC = generate("EC", 256);
  private static final KeyPair EDWARDS = generate("Ed25519", 255);
  private static final JWK RSA_KEY =
      new RSAKey.Builder((RSAPublicKey) RSA.getPublic()).keyID("r").build();
  private static final JWK EC_KEY =
      new ECKey.Builder(Curve.P_256, (ECPublicKey) EC.getPublic()).keyID("e").build();
  private static final JWK EDWARDS_KEY =
      new OctetKeyPair.Builder(
              Curve.Ed25519,
              Base64URL.encode(Arrays.copyOfRange(EDWARDS.getPublic().getEncoded(), 12, 44)))
          .keyID("o")
          .build();
  private static final JWKSet KEYS = new JWKSet(List.of(RSA_KEY, EC_KEY, EDWARDS_KEY));

  private static KeyPair generate(String algorithm, int size) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(size);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static String unsigned(String header, String claims) {
    return Base64URL.encode(header.replace('\'', '"'))
        + "."
        + Base64URL.encode(claims.replace('\'', '"'));
  }

  private static String withMac(String header, String claims, String algorithm, byte[] secret)
      throws Exception {
    Mac mac = Mac.getInstance(algorithm);
    mac.init(new SecretKeySpec(secret, algorithm));
    String text = unsigned(header, claims);
    return text + "." + Base64URL.encode(mac.doFinal(text.getBytes(UTF_8)));
  }

  private static String withSecret(String claims) throws Exception {
    return withMac("{'alg': 'HS256'}", claims, "HmacSHA256", "secret".getBytes(UTF_8));
  }

  private static String signed(String header, String algorithm, KeyPair pair) throws Exception {
    Signature signature = Signature.getInstance(algorithm);
    signature.initSign(pair.getPrivate());
    String text = unsigned(header, "{}");
    signature.update(text.getBytes(UTF_8));
    return text + "." + Base64URL.encode(signature.sign());
  }

  private static Object decode(String token, String secret, String then) {
    return AuthorizationMode.HTTP
        .environment(Libraries.STANDARD, inputs -> Values.NULL)
        .compile("jwt.Decode('" + token + "', '" + secret + "')" + then)
        .orElseThrow()
        .evaluate(Evaluations.activation(Json.object(), Limits.defaults()));
  }

  private static String verify(String token, JWKSet keys) {
    return JwsSignatures.verifiedPayload(token, keys, Budget.of(Limits.defaults()));
  }

  @Test
  void aKeySetIsFetchedFromItsIssuer() throws Exception {
    HttpServer issuer =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          byte[] body = (path.equals("/other") ? "{\"a\": 1}" : KEYS.toString()).getBytes(UTF_8);
          exchange.sendResponseHeaders(path.equals("/down") ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    issuer.start();
    try {
      String base = "http://127.0.0.1:" + issuer.getAddress().getPort() + "/";
      String token = signed("{'alg': 'RS256', 'kid': 'r'}", "SHA256withRSA", RSA);
      String forged =
          signed("{'alg': 'RS256', 'kid': 'r'}", "SHA256withRSA", generate("RSA", 2048));

      assertThat(authorize(base, "keys", token)).asString().startsWith("allowed");
      assertThat(authorize(base, "keys", forged)).asString().startsWith("denied").contains("error");
      assertThat(authorize(base, "other", token))
          .asString()
          .startsWith("denied")
          .contains("no JSON Web Key Set");
      assertThat(authorize(base, "down", token)).asString().startsWith("denied").contains("503");
    } finally {
      issuer.stop(0);
    }
  }

  private static Authorization authorize(String issuer, String path, String token) {
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          evaluation: {mode: HTTP}
          validations:
          - expression: "jwt.Decode(object.attributes.header['Token'][0], jwks.Fetch('%s')).Valid ? http.Allowed().Response() : null"
        """
            .formatted(issuer + path);
    PolicyEngine engine =
        PolicyEngine.builder().serviceCalls(HttpCalls.builder().allow(issuer).build()).build();
    return RequestAuthorizer.of(engine.compile(Manifests.text(policy)).orElseThrow())
        .checkHttp(HttpCheck.of("GET", URI.create("/")).withHeader("Token", token));
  }

  @Test
  void aSharedSecretGivesTheClaims() throws Exception {
    String token = withSecret("{'role': 'admin', 'aud': 'shop'}");

    assertThat(decode(token, "secret", ".Claims == {'role': 'admin', 'aud': ['shop']}"))
        .isEqualTo(true);
    assertThat(
            decode(
                withMac("{'alg': 'HS512'}", "{}", "HmacSHA512", "secret".getBytes(UTF_8)),
                "secret",
                ".Valid"))
        .isEqualTo(true);
    assertThatThrownBy(() -> decode(token, "other", ".Valid"))
        .hasMessageContaining("does not match");
  }

  @ParameterizedTest
  @CsvSource({
    "exp, 1, true",
    "exp, 0, false",
    "nbf, 0, true",
    "nbf, 1, false",
    "iat, 0, true",
    "iat, 1, false"
  })
  void isValidOnlyWithinItsTime(String claim, long fromNow, boolean valid) throws Exception {
    assertThat(decode(withSecret("{'" + claim + "': " + (NOW + fromNow) + "}"), "secret", ".Valid"))
        .isEqualTo(valid);
  }

  @Test
  void anExpiryThatIsNoNumberIsAnError() {
    assertThatThrownBy(() -> decode(withSecret("{'exp': 'never'}"), "secret", ".Valid"))
        .hasMessageContaining("`exp` is no number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "None", "RS256"})
  void anAlgorithmThatIsNotTheKeysIsRefused(String algorithm) throws Exception {
    String header = "{'alg': '" + algorithm + "'}";
    for (String token :
        List.of(
            unsigned(header, "{}") + ".",
            withMac(header, "{}", "HmacSHA256", "secret".getBytes(UTF_8)))) {
      assertThatThrownBy(() -> decode(token, "secret", ".Valid")).isInstanceOf(CelException.class);
    }
  }

  @Test
  void aPublicKeyIsNeverASharedSecret() throws Exception {
    String pem = "-----BEGIN PUBLIC KEY----- AAAA";
    String byPem = withMac("{'alg': 'HS256'}", "{}", "HmacSHA256", pem.getBytes(UTF_8));
    String byKey =
        withMac("{'alg': 'HS256', 'kid': 'r'}", "{}", "HmacSHA256", RSA.getPublic().getEncoded());

    assertThatThrownBy(() -> decode(byPem, pem, ".Valid"))
        .hasMessageContaining("neither empty nor PEM");
    assertThatThrownBy(() -> decode(withSecret("{}"), "", ".Valid"))
        .hasMessageContaining("neither empty nor PEM");
    assertThatThrownBy(() -> verify(byKey, KEYS)).hasMessageContaining("does not match");
  }

  @Test
  void eachKindOfKeyVerifiesItsOwnTokensOnly() throws Exception {
    for (String token :
        List.of(
            signed("{'alg': 'RS256', 'kid': 'r'}", "SHA256withRSA", RSA),
            signed("{'alg': 'ES256', 'kid': 'e'}", "SHA256withECDSAinP1363Format", EC),
            signed("{'alg': 'EdDSA', 'kid': 'o'}", "Ed25519", EDWARDS))) {
      assertThat(verify(token, KEYS)).isEqualTo("{}");
      String altered = token.replace(".e30.", "." + Base64URL.encode("{\"admin\":1}") + ".");
      assertThatThrownBy(() -> verify(altered, KEYS)).hasMessageContaining("does not match");
    }
  }

  @Test
  void aTokenNamesItsKeyUnlessThereIsOne() throws Exception {
    String token = signed("{'alg': 'RS256'}", "SHA256withRSA", RSA);

    assertThat(verify(token, new JWKSet(RSA_KEY))).isEqualTo("{}");
    assertThatThrownBy(() -> verify(token, KEYS))
        .hasMessageContaining("no key with the token's `kid`");
  }

  @Test
  void aKeyIsUsedOnlyAsItsSetAllows() throws Exception {
    String token = signed("{'alg': 'RS256'}", "SHA256withRSA", RSA);
    for (JWK key :
        List.of(
            new RSAKey.Builder(RSA_KEY.toRSAKey()).algorithm(JWSAlgorithm.PS256).build(),
            new RSAKey.Builder(RSA_KEY.toRSAKey()).keyUse(KeyUse.ENCRYPTION).build())) {
      assertThatThrownBy(() -> verify(token, new JWKSet(key)))
          .hasMessageContaining("does not match");
    }
  }
}
