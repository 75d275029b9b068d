package dev.pratique.cel.internal.library.authz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyOperation;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.RSAKey;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.value.budget.Budget;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * Checks the signature of a token. The key's own type decides how, and the token's {@code alg} only
 * picks among that type's algorithms. So a public key is never taken for a shared secret, and
 * {@code none} fits no key.
 */
final class JwsSignatures {
  // Checking a signature takes about as long as this many steps.
  private static final int STEPS_PER_SIGNATURE = 20_000;
  private static final int SHORTEST_RSA_KEY = 2048;
  private static final int SHORTEST_HMAC_BLOCK = 64;

  /** What precedes the 32 bytes of an Ed25519 key in the encoding that the JDK reads. */
  private static final byte[] ED25519_PREFIX = HexFormat.of().parseHex("302a300506032b6570032100");

  private JwsSignatures() {}

  static String verifiedPayload(String token, String secret, Budget budget) {
    if (secret.isEmpty() || secret.contains("-----BEGIN ")) {
      throw new CelException(
          "a key given as text is a shared secret, and can be neither empty nor PEM; read public keys with `jwks.Fetch`");
    }
    return verifiedPayload(
        parse(token),
        List.of(new OctetSequenceKey.Builder(secret.getBytes(UTF_8)).build()),
        budget);
  }

  /** A token names its key, unless the set has only one. */
  static String verifiedPayload(String token, JWKSet set, Budget budget) {
    JWSObject signed = parse(token);
    String id = signed.getHeader().getKeyID();
    budget.spend(set.size());
    List<JWK> keys =
        set.getKeys().stream()
            .filter(key -> id == null ? set.size() == 1 : id.equals(key.getKeyID()))
            .toList();
    if (keys.isEmpty()) {
      throw new CelException("the key set has no key with the token's `kid`");
    }
    return verifiedPayload(signed, keys, budget);
  }

  private static JWSObject parse(String token) {
    try {
      return JWSObject.parse(token);
    } catch (ParseException | IllegalArgumentException e) {
      throw new CelException("the text is no signed JSON Web Token");
    }
  }

  private static String verifiedPayload(JWSObject token, List<JWK> keys, Budget budget) {
    for (JWK key : keys) {
      budget.spend(STEPS_PER_SIGNATURE);
      if (isMeantFor(key, token.getHeader()) && verifies(key, token)) {
        return token.getPayload().toString();
      }
    }
    throw new CelException("the token's signature does not match the key");
  }

  private static boolean isMeantFor(JWK key, JWSHeader header) {
    return header.getCriticalParams() == null
        && (key.getAlgorithm() == null || key.getAlgorithm().equals(header.getAlgorithm()))
        && (key.getKeyUse() == null || key.getKeyUse().equals(KeyUse.SIGNATURE))
        && (key.getKeyOperations() == null || key.getKeyOperations().contains(KeyOperation.VERIFY));
  }

  private static boolean verifies(JWK key, JWSObject token) {
    try {
      if (key instanceof RSAKey rsa) {
        return rsa.size() >= SHORTEST_RSA_KEY && token.verify(new RSASSAVerifier(rsa));
      } else if (key instanceof ECKey curve) {
        return token.verify(new ECDSAVerifier(curve));
      } else if (key instanceof OctetSequenceKey shared) {
        // Nimbus refuses the short secrets that Kyverno takes. HMAC pads a key with zeros itself.
        byte[] secret = shared.toByteArray();
        return secret.length > 0
            && token.verify(
                new MACVerifier(
                    Arrays.copyOf(secret, Math.max(secret.length, SHORTEST_HMAC_BLOCK))));
      }
      return key instanceof OctetKeyPair edwards && verifiesEd25519(edwards, token);
    } catch (JOSEException | GeneralSecurityException e) {
      return false;
    }
  }

  // Nimbus would need Tink for this.
  private static boolean verifiesEd25519(OctetKeyPair key, JWSObject token)
      throws GeneralSecurityException {
    if (!key.getCurve().equals(Curve.Ed25519)
        || !JWSAlgorithm.Family.ED.contains(token.getHeader().getAlgorithm())) {
      return false;
    }
    Signature signature = Signature.getInstance("Ed25519");
    signature.initVerify(
        KeyFactory.getInstance("Ed25519")
            .generatePublic(
                new X509EncodedKeySpec(Bytes.concat(ED25519_PREFIX, key.getDecodedX()))));
    signature.update(token.getSigningInput());
    return signature.verify(token.getSignature().decode());
  }
}
