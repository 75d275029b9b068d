package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.value.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** What an unquoted word means to Kubernetes: YAML 1.1's booleans and octals, but no dates. */
public final class Scalars {
  private static final String CORE_TAG = "tag:yaml.org,2002:";
  private static final int LONGEST_NUMBER = 400;

  private Scalars() {}

  /** Returns the value of a scalar that has neither quotes nor a tag. */
  public static JsonNode plain(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> NullNode.getInstance();
      case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" ->
          BooleanNode.TRUE;
      case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" ->
          BooleanNode.FALSE;
      default -> {
        JsonNode number = number(text);
        yield number != null ? number : TextNode.valueOf(text);
      }
    };
  }

  /** Returns whether some reader of YAML would take an unquoted text for something else. */
  static boolean mayChangeType(String text) {
    if (isNotFinite(text) || !plain(text).isTextual() || text.equals("<<") || text.equals("=")) {
      return true;
    }
    // Others also read dates, times and numbers in base 60, none of which has these characters.
    int first = "+-.".indexOf(text.charAt(0)) >= 0 && text.length() > 1 ? 1 : 0;
    return isDigit(text.charAt(first))
        && text.chars().noneMatch(c -> "ghijklmnpqrsuvwyGHIJKLMNPQRSUVWY/".indexOf(c) >= 0);
  }

  static JsonNode tagged(String tag, String text) {
    String name = tag.startsWith(CORE_TAG) ? tag.substring(CORE_TAG.length()) : "str";
    return switch (name) {
      case "int" -> checked(name, text, plain(text).isIntegralNumber());
      case "float" -> checked(name, text, plain(text).isNumber());
      case "bool" -> checked(name, text, plain(text).isBoolean());
      case "null" -> checked(name, text, plain(text).isNull());
      case "binary" -> binary(text);
      default -> TextNode.valueOf(text);
    };
  }

  /** Returns the name that a value has as a key, since JSON's keys are all text. */
  static String key(JsonNode value) {
    if (value.isNull() || value.isContainerNode()) {
      throw UnreadableException.invalid(
          "a key has to be a text, but this one is "
              + (value.isNull() ? "null" : "a map or a list"),
          "put the key in quotes");
    }
    return value.isDouble()
        ? BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString()
        : value.asText();
  }

  /** Returns a number that has no fraction as a whole one, as its way through JSON text does. */
  static JsonNode decimal(double value) {
    return value == Math.rint(value) && Math.abs(value) < 0x1p63
        ? Json.number((long) value)
        : DoubleNode.valueOf(value);
  }

  private static JsonNode checked(String tag, String text, boolean fits) {
    if (!fits) {
      throw UnreadableException.invalid(
          "the value does not fit its tag `!!" + tag + "`", "remove the tag");
    }
    return plain(text);
  }

  private static JsonNode binary(String text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text.replace("\n", "").replace(" ", ""));
      return TextNode.valueOf(new String(bytes, UTF_8));
    } catch (IllegalArgumentException e) {
      throw UnreadableException.invalid(
          "the value tagged `!!binary` is not base64", "remove the tag");
    }
  }

  private static @Nullable JsonNode number(String text) {
    char first = text.charAt(0);
    boolean isSigned = first == '-' || first == '+';
    if (!(isDigit(first) || isSigned || first == '.') || text.length() > LONGEST_NUMBER) {
      return null;
    }
    if (isNotFinite(text)) {
      throw UnreadableException.invalid(
          "`" + text + "` is a number that JSON cannot hold", "put it in quotes if it is a text");
    }
    String digits = text.replace("_", "");
    JsonNode whole = whole(digits, isSigned ? 1 : 0);
    if (whole != null || !isDecimal(digits, isSigned ? 1 : 0)) {
      return whole;
    }
    double value = Double.parseDouble(digits);
    return Double.isInfinite(value) ? null : decimal(value);
  }

  private static boolean isNotFinite(String text) {
    return switch (text) {
      case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF" -> true;
      case "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF" -> true;
      default -> false;
    };
  }

  private static @Nullable JsonNode whole(String text, int afterSign) {
    int radix = 10;
    int start = afterSign;
    if (text.length() > start + 1 && text.charAt(start) == '0') {
      char marker = Character.toLowerCase(text.charAt(start + 1));
      radix = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
      start += marker == 'x' || marker == 'b' || marker == 'o' ? 2 : 1;
    }
    if (start == text.length()) {
      return null;
    }
    for (int i = start; i < text.length(); i++) {
      if (text.charAt(i) > 'z' || Character.digit(text.charAt(i), radix) < 0) {
        return null;
      }
    }
    boolean isNegative = text.charAt(0) == '-';
    if (text.length() - start < 15) {
      long value = Long.parseLong(text, start, text.length(), radix);
      return Json.number(isNegative ? -value : value);
    }
    BigInteger magnitude = new BigInteger(text.substring(start), radix);
    BigInteger value = isNegative ? magnitude.negate() : magnitude;
    if (value.bitLength() < 64) {
      return Json.number(value.longValue());
    }
    return value.bitLength() == 64 && afterSign == 0 ? decimal(value.doubleValue()) : null;
  }

  private static boolean isDecimal(String text, int start) {
    int point = skipDigits(text, start);
    int end = text.startsWith(".", point) ? skipDigits(text, point + 1) : point;
    if (point == start && end <= point + 1) {
      return false;
    }
    if (text.startsWith("e", end) || text.startsWith("E", end)) {
      int exponent = end + (text.startsWith("-", end + 1) || text.startsWith("+", end + 1) ? 2 : 1);
      return exponent < text.length() && skipDigits(text, exponent) == text.length();
    }
    return end == text.length();
  }

  private static int skipDigits(String text, int start) {
    int end = start;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
