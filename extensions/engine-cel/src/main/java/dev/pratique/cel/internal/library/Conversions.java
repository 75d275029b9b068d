package dev.pratique.cel.internal.library;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.primitives.UnsignedLong;
import com.google.common.primitives.UnsignedLongs;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.TypeValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.go.GoNumbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;

/** The conversions between scalars, and base64. */
final class Conversions implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "type" ->
          overloads.function("T -> type<T>", call -> new TypeValue(Values.typeName(call.get(0))));
      case "bool" ->
          overloads.functions(List.of("bool", "string"), "# -> bool", call -> toBool(call.get(0)));
      case "int" ->
          overloads.functions(
              List.of("int", "uint", "double", "string", "timestamp", "duration"),
              "# -> int",
              call -> toInt(call.get(0)));
      case "uint" ->
          overloads.functions(
              List.of("int", "uint", "double", "string"), "# -> uint", call -> toUint(call.get(0)));
      case "double" ->
          overloads.functions(
              List.of("int", "uint", "double", "string"),
              "# -> double",
              call -> toDouble(call.get(0)));
      case "string" ->
          overloads.functions(
              List.of("string", "int", "bool", "double", "uint", "bytes", "timestamp", "duration"),
              "# -> string",
              Conversions::toText);
      case "bytes" ->
          overloads.functions(
              List.of("bytes", "string"),
              "# -> bytes",
              call ->
                  call.get(0) instanceof String text
                      ? CelByteString.copyFromUtf8(call.built(text))
                      : call.get(0));
      case "base64.encode" ->
          overloads.function(
              "bytes -> string",
              call -> call.built(Base64.getEncoder().encodeToString(call.bytes(0))));
      case "base64.decode" ->
          overloads.function("string -> bytes", call -> decodeBase64(call.built(call.string(0))));
      default -> {}
    }
  }

  static CelException cannotConvert(String type) {
    return new CelException("type conversion error from 'string' to '" + type + "'");
  }

  private static Object toBool(Object value) {
    Boolean bool = ValueText.parseBool(value.toString());
    if (bool == null) {
      throw cannotConvert("bool");
    }
    return bool;
  }

  private static long toInt(Object value) {
    if (value instanceof String text) {
      Long number = GoNumbers.parseLong(text);
      if (number == null) {
        throw cannotConvert("int");
      }
      return number;
    } else if (value instanceof OffsetDateTime time) {
      return time.toEpochSecond();
    } else if (value instanceof Duration duration) {
      return duration.toNanos();
    } else if ((value instanceof Double number && !(Math.abs(number) < 0x1p63))
        || (value instanceof UnsignedLong unsigned && unsigned.longValue() < 0)) {
      throw Arithmetic.overflow();
    }
    return ((Number) value).longValue();
  }

  private static UnsignedLong toUint(Object value) {
    if (value instanceof UnsignedLong unsigned) {
      return unsigned;
    } else if (value instanceof String text) {
      try {
        if (CharMatcher.inRange('0', '9').matchesAllOf(text)) {
          return UnsignedLong.fromLongBits(UnsignedLongs.parseUnsignedLong(text));
        }
        throw cannotConvert("uint");
      } catch (NumberFormatException e) {
        throw cannotConvert("uint");
      }
    } else if (value instanceof Long number && number >= 0) {
      return UnsignedLong.fromLongBits(number);
    } else if (value instanceof Double number && number >= 0 && number < 0x1p64) {
      return UnsignedLong.valueOf(new BigDecimal(number).toBigInteger());
    }
    throw new CelException("unsigned integer overflow");
  }

  private static double toDouble(Object value) {
    if (!(value instanceof String text)) {
      return ((Number) value).doubleValue();
    }
    Double number = GoNumbers.parseDouble(text);
    if (number == null) {
      throw cannotConvert("double");
    }
    return number;
  }

  private static String toText(Call call) {
    // Finding the shortest digits of a double is a search.
    call.budget().spend(call.get(0) instanceof Double ? 20 : 0);
    if (call.get(0) instanceof CelByteString bytes) {
      call.budget().grow(bytes.size());
      if (!Utf8.isWellFormed(bytes.toByteArray())) {
        throw new CelException("invalid UTF-8 in bytes, cannot convert to string");
      }
    }
    return ValueText.of(call.get(0));
  }

  private static CelByteString decodeBase64(String text) {
    String joined = CharMatcher.anyOf("\r\n").removeFrom(text);
    try {
      return CelByteString.of(Base64.getDecoder().decode(joined));
    } catch (IllegalArgumentException e) {
      CharMatcher alphabet =
          CharMatcher.inRange('a', 'z')
              .or(CharMatcher.inRange('A', 'Z'))
              .or(CharMatcher.anyOf("0123456789+/\r\n"));
      int illegal = alphabet.negate().indexIn(text);
      throw new CelException(
          "illegal base64 data at input byte " + (illegal < 0 ? text.length() - 1 : illegal));
    }
  }
}
