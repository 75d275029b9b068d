package dev.pratique.image.internal.notary;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.ImageException;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The part of CBOR (RFC 8949) that COSE needs. Values are read as {@code Long}, {@code String},
 * {@code byte[]}, {@code List}, {@code Map}, {@link Tagged} and {@link Simple}.
 */
public final class Cbor {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_VALUES = 10_000;
  static final int BYTES = 2;
  static final int TEXT = 3;
  static final int ARRAY = 4;
  private static final int MAP = 5;
  private static final int TAG = 6;
  private static final int SIMPLE = 7;

  record Tagged(long tag, Object value) {}

  /** True, false, null or a floating-point number, none of which a Notary header holds. */
  record Simple(long bits) {}

  private final ByteBuffer input;
  private int values;

  private Cbor(byte[] bytes) {
    input = ByteBuffer.wrap(bytes);
  }

  /** Reads exactly one value, or throws {@link ImageException}. */
  public static Object parse(byte[] bytes) {
    Cbor reader = new Cbor(bytes);
    try {
      Object value = reader.value(0);
      if (reader.input.hasRemaining()) {
        throw malformed("bytes follow the value");
      }
      return value;
    } catch (BufferUnderflowException e) {
      throw malformed("it ends early");
    }
  }

  /** Writes the head of a value, in its shortest form. */
  static void writeHead(ByteArrayOutputStream out, int type, int length) {
    int size = length < 24 ? 0 : length < 1 << 8 ? 1 : length < 1 << 16 ? 2 : 4;
    out.write(type << 5 | (size == 0 ? length : 24 + Integer.numberOfTrailingZeros(size)));
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
      out.write(length >>> shift);
    }
  }

  private Object value(int depth) {
    if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
      throw malformed("it is nested too deeply or has too many values");
    }
    int head = Byte.toUnsignedInt(input.get());
    int type = head >> 5;
    long argument = argument(head & 31);
    if (argument < 0 && type != SIMPLE) {
      throw malformed("a number is too large");
    }
    return switch (type) {
      case 0 -> argument;
      case 1 -> -1 - argument;
      case BYTES -> bytes(argument);
      case TEXT -> new String(bytes(argument), UTF_8);
      case ARRAY -> list(argument, depth);
      case MAP -> map(argument, depth);
      case TAG -> new Tagged(argument, value(depth + 1));
      default -> new Simple(argument);
    };
  }

  private long argument(int info) {
    if (info < 24) {
      return info;
    }
    return switch (info) {
      case 24 -> Byte.toUnsignedLong(input.get());
      case 25 -> Short.toUnsignedLong(input.getShort());
      case 26 -> Integer.toUnsignedLong(input.getInt());
      case 27 -> input.getLong();
      default -> throw malformed("a length is indefinite or reserved");
    };
  }

  private byte[] bytes(long length) {
    if (length > input.remaining()) {
      throw malformed("it ends early");
    }
    byte[] bytes = new byte[(int) length];
    input.get(bytes);
    return bytes;
  }

  private List<Object> list(long size, int depth) {
    List<Object> list = new ArrayList<>();
    for (long i = 0; i < size; i++) {
      list.add(value(depth + 1));
    }
    return list;
  }

  private Map<Object, Object> map(long size, int depth) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (long i = 0; i < size; i++) {
      Object key = value(depth + 1);
      if (!(key instanceof Long || key instanceof String)) {
        throw malformed("a key is neither a number nor text");
      }
      if (map.put(key, value(depth + 1)) != null) {
        throw malformed("a key is repeated");
      }
    }
    return map;
  }

  private static ImageException malformed(String why) {
    return rejected("malformed CBOR: " + why);
  }
}
