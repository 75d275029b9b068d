package dev.pratique.cel.internal.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A message in protobuf's text format, read without its schema. Scalars are kept as bytes. */
final class TextProto {
  private final List<Map.Entry<String, Object>> fields = new ArrayList<>();

  static TextProto parse(String text) {
    return new Parser(text).message();
  }

  List<TextProto> messages(String name) {
    return fields.stream()
        .filter(field -> field.getKey().equals(name))
        .map(field -> (TextProto) field.getValue())
        .toList();
  }

  TextProto message(String name) {
    return messages(name).get(0);
  }

  boolean has(String name) {
    return fields.stream().anyMatch(field -> field.getKey().equals(name));
  }

  byte[] bytes(String name) {
    return fields.stream()
        .filter(field -> field.getKey().equals(name))
        .map(field -> (byte[]) field.getValue())
        .findFirst()
        .orElse(new byte[0]);
  }

  String text(String name) {
    return new String(bytes(name), UTF_8);
  }

  /** Returns the name of the field that is set in a {@code oneof}. */
  String kind() {
    return fields.get(0).getKey();
  }

  private static final class Parser {
    private final String text;
    private int at;

    Parser(String text) {
      this.text = text;
    }

    TextProto message() {
      TextProto message = new TextProto();
      while (peek() != '}') {
        String name = word();
        at += peek() == ':' ? 1 : 0;
        message.fields.add(Map.entry(name, value()));
      }
      at++;
      return message;
    }

    private Object value() {
      if (peek() == '{') {
        at++;
        return message();
      }
      if (peek() != '"' && peek() != '\'') {
        return word().getBytes(UTF_8);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      while (peek() == '"' || peek() == '\'') {
        string(bytes);
      }
      return bytes.toByteArray();
    }

    private void string(ByteArrayOutputStream bytes) {
      char quote = text.charAt(at++);
      int start = at;
      while (text.charAt(at) != quote) {
        at += text.charAt(at) == '\\' ? 2 : 1;
      }
      try {
        bytes.writeBytes(
            com.google.protobuf.TextFormat.unescapeBytes(text.substring(start, at++))
                .toByteArray());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private String word() {
      int start = at;
      while (" \t\r\n:{},".indexOf(text.charAt(at)) < 0) {
        at++;
      }
      if (at == start) {
        throw new IllegalArgumentException("unexpected " + text.charAt(at) + " at " + at);
      }
      return text.substring(start, at);
    }

    /** Skips what separates tokens. The end of the text closes the outermost message. */
    private char peek() {
      while (at < text.length() && " \t\r\n,#".indexOf(text.charAt(at)) >= 0) {
        at = text.charAt(at) == '#' ? text.indexOf('\n', at) : at + 1;
      }
      return at < text.length() ? text.charAt(at) : '}';
    }
  }
}
