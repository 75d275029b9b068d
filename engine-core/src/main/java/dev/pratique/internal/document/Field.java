package dev.pratique.internal.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A value in a document that is being compiled, and the way to report what is wrong with it.
 *
 * <p>Reading never throws. A field that is missing or null reads as empty, and one of the wrong
 * type does too, since the schema check has reported it. Compilers report what they find and go on
 * with any value: what an error bears on is never evaluated.
 */
public final class Field {
  private record Document(
      Manifest manifest,
      Consumer<Diagnostic> problems,
      boolean refuses,
      Optional<String> clusterRefusal,
      AtomicLong copied,
      AtomicBoolean hasErrors) {}

  private final Document document;
  private final @Nullable Field parent;
  private final String key;
  private final JsonNode json;
  private final @Nullable String rule;

  private Field(
      Document document, @Nullable Field parent, String key, JsonNode json, @Nullable String rule) {
    this.document = document;
    this.parent = parent;
    this.key = key;
    this.json = json;
    this.rule = rule;
  }

  /** Returns the whole of a document. */
  public static Field of(Manifest manifest, Consumer<Diagnostic> problems) {
    return new Field(
        new Document(
            manifest, problems, true, Optional.empty(), new AtomicLong(), new AtomicBoolean()),
        null,
        "",
        manifest.tree(),
        null);
  }

  public Field get(String name) {
    return new Field(document, this, name, json.path(name), rule);
  }

  /** Returns the elements of a list. */
  public List<Field> elements() {
    if (!json.isArray()) {
      return List.of();
    }
    List<Field> elements = new ArrayList<>(json.size());
    boolean areRules = rule == null && key.equals("rules");
    for (JsonNode element : json) {
      String owner = areRules ? element.path("name").textValue() : rule;
      elements.add(new Field(document, this, Integer.toString(elements.size()), element, owner));
    }
    return elements;
  }

  /** Returns the values of a map, each of which knows its {@link #key}. */
  public List<Field> entries() {
    List<Field> entries = new ArrayList<>(json.size());
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      entries.add(new Field(document, this, entry.getKey(), entry.getValue(), rule));
    }
    return entries;
  }

  /**
   * Returns a rewritten value at the same place, so that diagnostics point at what the author
   * wrote.
   */
  public Field rewritten(JsonNode value) {
    return new Field(document, parent, key, value, rule);
  }

  /** Returns the same field with its diagnostics going elsewhere. */
  public Field reportingTo(Consumer<Diagnostic> problems) {
    return reporting(problems, document.refuses);
  }

  /** Returns the same field with its errors reported as warnings. */
  public Field advisory() {
    return reporting(document.problems, false);
  }

  /** Returns the same field, for a finding that a cluster's policy webhook has to refuse. */
  public Field refusedInCluster() {
    return refusedInCluster("");
  }

  /** Does what {@link #refusedInCluster()} does, with the words that Kyverno refuses it in. */
  public Field refusedInCluster(String kyvernosWords) {
    Document marked =
        new Document(
            document.manifest,
            document.problems,
            document.refuses,
            Optional.of(kyvernosWords),
            document.copied,
            document.hasErrors);
    return new Field(marked, parent, key, json, rule);
  }

  /** Returns whether an error has been reported anywhere in the document so far. */
  public boolean documentHasErrors() {
    return document.hasErrors.get();
  }

  private Field reporting(Consumer<Diagnostic> problems, boolean refuses) {
    return new Field(
        new Document(
            document.manifest,
            problems,
            refuses,
            document.clusterRefusal,
            document.copied,
            new AtomicBoolean()),
        parent,
        key,
        json,
        rule);
  }

  /** Returns the field that holds this one; for the whole document, itself. */
  public Field parent() {
    return parent == null ? this : parent;
  }

  public Field root() {
    return parent == null ? this : parent.root();
  }

  /** Notes text that compiling copies within the document, and returns the total so far. */
  public long countCopied(int characters) {
    return document.copied.addAndGet(Math.max(0, characters));
  }

  public Manifest manifest() {
    return document.manifest;
  }

  /** Returns the field's name, or its index in a list. */
  public String key() {
    return key;
  }

  /** Returns the value; a {@link MissingNode} if there is none. */
  public JsonNode json() {
    return json;
  }

  public boolean isPresent() {
    return !Json.isAbsent(json);
  }

  /** Returns whether there is a value other than an empty text, list or map. */
  public boolean hasContent() {
    return json.isContainerNode() ? !json.isEmpty() : isPresent() && !json.asText().isEmpty();
  }

  public String text() {
    return textOr("");
  }

  /** Returns the text, or the fallback if it is missing or empty. */
  public String textOr(String fallback) {
    return json.isTextual() && !json.textValue().isEmpty() ? json.textValue() : fallback;
  }

  public boolean booleanOr(boolean fallback) {
    return json.isBoolean() ? json.booleanValue() : fallback;
  }

  public int intOr(int fallback) {
    return json.isIntegralNumber() && json.canConvertToInt() ? json.intValue() : fallback;
  }

  public List<String> texts() {
    return Json.texts(json);
  }

  public String pointer() {
    return parent == null ? "" : Json.pointer(parent.pointer(), key);
  }

  public Position position() {
    return document.manifest.positionOf(pointer());
  }

  /**
   * Reports an error. Messages use the author's words, with names in backticks, and never a Java
   * class.
   */
  public void error(Code code, String message, String help) {
    report(code, true, position(), message, help);
  }

  /** Reports an error at an offset in this field's text. */
  public void errorAt(int offset, Code code, String message, String help) {
    report(code, true, WrittenText.positionOf(document.manifest, pointer(), offset), message, help);
  }

  public void warning(Code code, String message, String help) {
    report(code, false, position(), message, help);
  }

  /** Warns at an offset in this field's text. */
  public void warningAt(int offset, Code code, String message, String help) {
    advisory().errorAt(offset, code, message, help);
  }

  private void report(Code code, boolean isError, Position position, String message, String help) {
    document.hasErrors.compareAndSet(false, isError && document.refuses);
    String policy = document.manifest.tree().path("metadata").path("name").textValue();
    document.problems.accept(
        new Problem(
            code,
            isError && document.refuses,
            position,
            message,
            help,
            Optional.ofNullable(policy),
            Optional.ofNullable(rule),
            document.clusterRefusal));
  }
}
