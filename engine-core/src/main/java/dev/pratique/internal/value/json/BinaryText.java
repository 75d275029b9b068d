package dev.pratique.internal.value.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Decoded bytes that are not UTF-8, kept so that they can be hashed or encoded again. */
public final class BinaryText extends TextNode {
  public static final char REPLACEMENT = 0xFFFD;
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  private BinaryText(String text, byte[] bytes) {
    super(text);
    this.bytes = bytes;
  }

  /** As in Go, each byte that is no part of a character reads as one replacement character. */
  public static TextNode decode(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    boolean isText = true;
    while (decoder.decode(in, out, true).isError()) {
      in.get();
      out.put(REPLACEMENT);
      isText = false;
    }
    String text = out.flip().toString();
    return isText ? TextNode.valueOf(text) : new BinaryText(text, bytes);
  }

  public static byte[] bytesOf(JsonNode text) {
    return text instanceof BinaryText binary ? binary.bytes : text.textValue().getBytes(UTF_8);
  }
}
