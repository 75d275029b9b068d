package dev.pratique.internal.document.input;

import com.google.common.io.CharSource;
import com.google.common.io.CharStreams;
import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.Outline;
import dev.pratique.internal.document.yaml.Span;
import dev.pratique.internal.document.yaml.YamlReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * A text that may hold many resources with no {@code ---} between them: a long list, or JSON
 * objects in a row.
 *
 * <p>It is read twice, so that memory holds one resource at a time and the result is still what a
 * short text would give. First the real parser goes through a whole document, keeping only where
 * each item is written. By then the syntax has been checked and the {@code kind} is known, wherever
 * it stands. If that is a list's, a second reader follows and cuts out the items, to be parsed on
 * any thread. Any other document is handed on whole.
 */
final class CompoundText {
  private final CharSource source;
  private final int length;
  private final Origin origin;
  private final Limits limits;
  private final boolean unpacksLists;
  private final Consumer<DocumentPart> parts;
  private int taken;

  CompoundText(
      CharSource source,
      int length,
      Origin origin,
      Limits limits,
      boolean unpacksLists,
      Consumer<DocumentPart> parts) {
    this.source = source;
    this.length = length;
    this.origin = origin;
    this.limits = limits;
    this.unpacksLists = unpacksLists;
    this.parts = parts;
  }

  void split() throws IOException {
    try (Reader follower = source.openBufferedStream()) {
      Span rest;
      try (MeteredReader text = new MeteredReader(source.openStream(), limits)) {
        JsonOutliner objects = new JsonOutliner(text, length, limits);
        for (JsonOutliner.Value next = objects.next(); next != null; next = objects.next()) {
          handOn(follower, next.span(), next.outline(), 0, origin);
        }
        rest = objects.rest();
      }
      if (rest.start() < length) {
        splitYaml(follower, rest);
      }
    }
  }

  private void splitYaml(Reader follower, Span rest) throws IOException {
    Outline outline;
    try (Reader all = source.openStream();
        MeteredReader text = new MeteredReader(all, limits)) {
      CharStreams.skipFully(all, rest.start());
      outline = YamlReader.outline(text, rest.column(), limits, text::restart);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    } catch (UnreadableException fault) {
      // Reading it whole, where that is allowed, finds the fault again and also its likely cause.
      parts.accept(fits(rest) ? whole(follower, rest) : origin.of(rest).unreadable(fault));
      return;
    }
    handOn(follower, rest, outline, rest.start(), origin.of(rest));
  }

  /** Takes the offset and the origin from which the outline's items are counted. */
  private void handOn(Reader follower, Span span, Outline outline, int offset, Origin base)
      throws IOException {
    if (unpacksLists && ResourceLists.isList(outline.envelope())) {
      for (Span item : outline.items()) {
        parts.accept(
            fits(item)
                ? DocumentText.item(
                    cut(follower, offset, item), base.of(item), item.anchors(), outline.envelope())
                : base.of(item).unreadable(UnreadableException.tooLarge(limits)));
      }
    } else if (fits(span)) {
      parts.accept(whole(follower, span));
    } else {
      parts.accept(
          origin
              .of(span)
              .unreadable(
                  ResourceLists.isCutOff(outline.envelope())
                      ? ResourceLists.cutOff()
                      : UnreadableException.tooLarge(limits)));
    }
  }

  private boolean fits(Span span) {
    return span.end() - span.start() <= limits.documentSize();
  }

  private DocumentPart whole(Reader follower, Span span) throws IOException {
    return DocumentText.ofOne(cut(follower, 0, span), origin.of(span), unpacksLists);
  }

  private String cut(Reader follower, int offset, Span span) throws IOException {
    CharStreams.skipFully(follower, offset + span.start() - taken);
    char[] text = new char[span.end() - span.start()];
    for (int filled = 0; filled < text.length; ) {
      int count = follower.read(text, filled, text.length - filled);
      if (count < 0) {
        throw new EOFException("the text ends early");
      }
      filled += count;
    }
    taken = offset + span.end();
    return new String(text);
  }
}
