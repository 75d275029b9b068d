package dev.pratique.internal.document.yaml;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Documents that come from text, and are cut apart before they are parsed. */
abstract class StreamedManifests implements Manifests {
  @Override
  public abstract void split(Limits limits, Consumer<Manifests> parts);

  @Override
  public final void read(
      Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    split(limits, part -> part.read(limits, documents, problems));
  }

  static void splitStream(String name, InputStream in, Limits limits, Consumer<Manifests> parts) {
    splitStream(name, in, limits, true, parts);
  }

  static void splitStream(
      String name, InputStream in, Limits limits, boolean cutsLists, Consumer<Manifests> parts) {
    try {
      new DocumentSplitter(name, Encodings.toUtf8(in), limits, cutsLists, parts).run();
    } catch (IOException e) {
      parts.accept(Unreadable.file(name, e));
    }
  }
}
