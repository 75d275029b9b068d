package dev.pratique.internal.value.x509;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoTime;
import dev.pratique.internal.value.json.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * One ASN.1 value in DER. The JDK has no public reader for it, and none at all for certificate
 * requests. Whatever is malformed throws {@link EvaluationException}.
 */
final class DerValue {
  static final int BOOLEAN = 1;
  static final int INTEGER = 2;
  private static final int OBJECT_IDENTIFIER = 6;
  private static final int TELETEX_STRING = 0x14;
  private static final int UTC_TIME = 0x17;
  private static final int BMP_STRING = 0x1e;
  private static final int CONTEXT_CLASS = 0x80;

  private final byte[] bytes;
  private final int start;
  private final int contentStart;
  private final int end;

  private DerValue(byte[] bytes, int start, int limit) {
    require(limit - start >= 2);
    int first = bytes[start + 1] & 0xff;
    int lengthBytes = first < 0x80 ? 0 : first - 0x80;
    require(first != 0x80 && lengthBytes <= 3 && start + 2 + lengthBytes <= limit);
    int length =
        lengthBytes == 0 ? first : new BigInteger(1, bytes, start + 2, lengthBytes).intValue();
    this.bytes = bytes;
    this.start = start;
    this.contentStart = start + 2 + lengthBytes;
    this.end = contentStart + length;
    require(end <= limit);
  }

  static DerValue of(byte[] bytes) {
    DerValue value = new DerValue(bytes, 0, bytes.length);
    require(value.end == bytes.length);
    return value;
  }

  static void require(boolean holds) {
    if (!holds) {
      throw new EvaluationException("x509: malformed certificate");
    }
  }

  int tag() {
    return bytes[start] & 0xff;
  }

  /** Returns the n of a context-specific tag {@code [n]}, or -1. */
  int choice() {
    return (tag() & 0xc0) == CONTEXT_CLASS ? tag() & 0x1f : -1;
  }

  List<DerValue> children() {
    List<DerValue> children = new ArrayList<>();
    for (int at = contentStart; at < end; at = children.get(children.size() - 1).end) {
      children.add(new DerValue(bytes, at, end));
    }
    return children;
  }

  DerValue child(int index) {
    List<DerValue> children = children();
    require(index < children.size());
    return children.get(index);
  }

  DerValue lastChild() {
    return child(Math.max(0, children().size() - 1));
  }

  /**
   * Returns the values inside the child that is tagged {@code [n]}; none if there is no such child.
   */
  List<DerValue> tagged(int choice) {
    return children().stream()
        .filter(child -> child.choice() == choice)
        .flatMap(child -> child.children().stream())
        .toList();
  }

  byte[] content() {
    return Arrays.copyOfRange(bytes, contentStart, end);
  }

  /** Returns a bit string's bytes. */
  byte[] bits() {
    require(end > contentStart);
    return Arrays.copyOfRange(bytes, contentStart + 1, end);
  }

  String encodedInBase64() {
    return base64(Arrays.copyOfRange(bytes, start, end));
  }

  static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  boolean isTrue() {
    return tag() == BOOLEAN && end > contentStart && bytes[contentStart] != 0;
  }

  BigInteger integer() {
    // No key is longer, and printing a much longer number takes quadratic time.
    require(end > contentStart && end - contentStart <= 8192);
    return new BigInteger(content());
  }

  String text() {
    return new String(
        content(), tag() == BMP_STRING ? UTF_16BE : tag() == TELETEX_STRING ? ISO_8859_1 : UTF_8);
  }

  String time() {
    return GoTime.parse(
            "20060102150405Z0700",
            (tag() != UTC_TIME ? "" : text().compareTo("50") < 0 ? "20" : "19") + text())
        .toString();
  }

  /** Returns an object identifier's arcs. */
  ArrayNode arcs() {
    require(tag() == OBJECT_IDENTIFIER && end > contentStart && end - contentStart <= 256);
    ArrayNode arcs = Json.array();
    BigInteger arc = BigInteger.ZERO;
    for (byte next : content()) {
      arc = arc.shiftLeft(7).or(BigInteger.valueOf(next & 0x7f));
      if (next >= 0) {
        if (arcs.isEmpty()) {
          int root = arc.bitLength() > 16 ? 2 : Math.min(2, arc.intValue() / 40);
          arcs.add(root);
          arc = arc.subtract(BigInteger.valueOf(40L * root));
        }
        arcs.add(arc.bitLength() < Long.SIZE ? Json.number(arc.longValue()) : arcs.numberNode(arc));
        arc = BigInteger.ZERO;
      }
    }
    return arcs;
  }

  /** Returns an object identifier with dots. */
  String identifier() {
    return String.join(".", Json.texts(arcs()));
  }
}
