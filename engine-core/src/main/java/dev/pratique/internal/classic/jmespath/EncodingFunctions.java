package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.pratique.Limits;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.BinaryText;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.x509.X509Decoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Kyverno's functions that encode, hash and parse. */
final class EncodingFunctions {
  private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");

  private EncodingFunctions() {}

  static @Nullable Definition find(String name) {
    return switch (name) {
      case "base64_encode" ->
          Definition.of(
              name,
              "string",
              in -> in.result(Base64.getEncoder().encodeToString(BinaryText.bytesOf(in.get(0)))));
      case "base64_decode" -> Definition.of(name, "string", EncodingFunctions::decodeBase64);
      case "md5" -> Definition.of(name, "string", in -> hash("MD5", in));
      case "sha1" -> Definition.of(name, "string", in -> hash("SHA-1", in));
      case "sha256" -> Definition.of(name, "string", in -> hash("SHA-256", in));
      case "parse_json" -> Definition.of(name, "string", in -> parse(in, JsonText::parse));
      case "parse_yaml" -> Definition.of(name, "string", in -> parse(in, YamlText::parse));
      case "x509_decode" ->
          Definition.of(name, "string", in -> parse(in, (pem, limits) -> X509Decoder.decode(pem)));
      default -> null;
    };
  }

  private static JsonNode decodeBase64(Arguments in) {
    int fault = firstFault(in.text(0));
    if (fault >= 0) {
      throw new ExpressionException("illegal base64 data at input byte " + fault);
    }
    byte[] bytes = Base64.getDecoder().decode(LINE_BREAK.removeFrom(in.text(0)));
    in.budget().grow(bytes.length);
    return BinaryText.decode(bytes);
  }

  /** Kyverno insists on the padding, and skips line breaks. */
  private static int firstFault(String text) {
    int filled = 0;
    int padding = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (LINE_BREAK.matches(c)) {
        continue;
      }
      boolean isDigit = c < 0x80 && (Character.isLetterOrDigit(c) || c == '+' || c == '/');
      if (c == '=' && filled >= 2) {
        padding++;
      } else if (!isDigit || padding > 0) {
        return padding > 0 && filled == 3 ? i - 1 : i;
      }
      filled = (filled + 1) % 4;
    }
    return filled == 0 ? -1 : padding > 0 ? text.length() : text.length() - filled;
  }

  private static JsonNode hash(String algorithm, Arguments in) {
    try {
      return in.result(
          HexFormat.of()
              .formatHex(
                  MessageDigest.getInstance(algorithm).digest(BinaryText.bytesOf(in.get(0)))));
    } catch (NoSuchAlgorithmException e) {
      throw new EvaluationException("this JVM has no " + algorithm);
    }
  }

  private static JsonNode parse(Arguments in, BiFunction<String, Limits, JsonNode> parser) {
    in.budget().grow(2L * in.text(0).length());
    JsonNode value;
    try {
      value = parser.apply(in.text(0), in.budget().limits());
    } catch (EvaluationException e) {
      throw new ExpressionException(e.getMessage());
    }
    // YAML's aliases repeat values.
    Values.checkSize(value, in.budget());
    Growth.chargeParsed(value, in.budget());
    return in.get(0) instanceof AuthoredText ? AuthoredText.mark(value) : value;
  }
}
