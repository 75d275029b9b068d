package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.EdDSAParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Arrays;
import java.util.Set;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.oiw.OIWObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.operator.DefaultDigestAlgorithmIdentifierFinder;
import org.jspecify.annotations.Nullable;

/** Checks signatures with the JDK. A malformed signature is a wrong one. */
public final class Signatures {
  private static final Set<ASN1ObjectIdentifier> BROKEN_HASHES =
      Set.of(
          OIWObjectIdentifiers.idSHA1,
          PKCSObjectIdentifiers.md5,
          PKCSObjectIdentifiers.md4,
          PKCSObjectIdentifiers.md2);

  private Signatures() {}

  /** Checks ASN.1 ECDSA, RSA with either padding, or Ed25519, which has a hash of its own. */
  public static boolean verify(PublicKey key, Hash hash, byte[] message, byte[] signature) {
    if (key instanceof EdECPublicKey) {
      // cosign 3 signs with the prehashed variant, and earlier versions with the pure one.
      return verify("Ed25519", null, key, message, signature)
          || verify("Ed25519", new EdDSAParameterSpec(true), key, message, signature);
    }
    String algorithm = hash + (key instanceof ECPublicKey ? "withECDSA" : "withRSA");
    // Key services offer RSA keys that sign only with PSS, and a public key does not tell.
    return verify(algorithm, null, key, message, signature)
        || (key instanceof RSAPublicKey && verifyJose(key, hash, message, signature));
  }

  /** Checks a signature on a message of which only the digest is known. */
  public static boolean verifyDigest(PublicKey key, Digest digest, byte[] signature) {
    if (key instanceof ECPublicKey) {
      return verify("NONEwithECDSA", null, key, digest.bytes(), signature);
    }
    if (key instanceof RSAPublicKey) {
      return verify("NONEwithRSA", null, key, digestInfo(digest), signature);
    }
    throw rejected("a " + key.getAlgorithm() + " signature cannot be checked against a digest");
  }

  /** Checks the forms of JWS and COSE: ECDSA as raw r and s, RSA with PSS. */
  public static boolean verifyJose(PublicKey key, Hash hash, byte[] message, byte[] signature) {
    if (key instanceof ECPublicKey) {
      return verify(hash + "withECDSAinP1363Format", null, key, message, signature);
    }
    String name = hash.standardName();
    var pss = new PSSParameterSpec(name, "MGF1", new MGF1ParameterSpec(name), hash.length(), 1);
    return verify("RSASSA-PSS", pss, key, message, signature);
  }

  /** Returns the hash that goes with the key's curve; SHA-256 for other keys. */
  public static Hash usualHash(PublicKey key) {
    int bits = key instanceof ECPublicKey ec ? ec.getParams().getOrder().bitLength() : 0;
    return bits > 384 ? Hash.SHA512 : bits > 256 ? Hash.SHA384 : Hash.SHA256;
  }

  /** Returns whether a hash, or the hash of a signature algorithm, has known collisions. */
  static boolean hasBrokenHash(AlgorithmIdentifier algorithm) {
    AlgorithmIdentifier hash =
        Der.read(
            "signature algorithm",
            () -> new DefaultDigestAlgorithmIdentifierFinder().find(algorithm));
    return BROKEN_HASHES.contains((hash == null ? algorithm : hash).getAlgorithm());
  }

  public static boolean sameKey(PublicKey a, PublicKey b) {
    return Arrays.equals(a.getEncoded(), b.getEncoded());
  }

  private static byte[] digestInfo(Digest digest) {
    var oid = new DefaultDigestAlgorithmIdentifierFinder().find(digest.hash().standardName());
    var info =
        new DigestInfo(
            new AlgorithmIdentifier(oid.getAlgorithm(), DERNull.INSTANCE), digest.bytes());
    return Der.read("digest", () -> info.getEncoded(ASN1Encoding.DER));
  }

  private static boolean verify(
      String algorithm,
      @Nullable AlgorithmParameterSpec parameters,
      PublicKey key,
      byte[] message,
      byte[] signature) {
    try {
      Signature verifier = Signature.getInstance(algorithm);
      if (parameters != null) {
        verifier.setParameter(parameters);
      }
      verifier.initVerify(key);
      verifier.update(message);
      return verifier.verify(signature);
    } catch (NoSuchAlgorithmException e) {
      throw unanswered("this JVM cannot verify " + algorithm + " signatures");
    } catch (GeneralSecurityException | RuntimeException e) {
      return false;
    }
  }
}
