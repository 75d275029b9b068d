package dev.pratique.internal.document.input;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.util.function.Consumer;

/** Documents that can be cut apart before they are parsed, which is most of the work. */
public interface SplittableManifests extends Manifests {
  /** Gives the parts in order. Reading them all gives what reading the whole does. */
  void parts(Limits limits, Consumer<DocumentPart> parts);

  /** Gives the parts of any documents; those that cannot be cut are one part. */
  static void split(Manifests manifests, Limits limits, Consumer<DocumentPart> parts) {
    if (manifests instanceof SplittableManifests splittable) {
      splittable.parts(limits, parts);
    } else {
      parts.accept(manifests::read);
    }
  }

  @Override
  default void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    parts(limits, part -> part.read(limits, documents, problems));
  }
}
