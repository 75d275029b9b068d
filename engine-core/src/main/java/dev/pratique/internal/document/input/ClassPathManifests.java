package dev.pratique.internal.document.input;

import dev.pratique.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** A file, or a folder in every place of the class path that has it. */
final class ClassPathManifests implements SplittableManifests {
  private final String name;
  private final ClassLoader loader;

  ClassPathManifests(String name, ClassLoader loader) {
    int start = name.startsWith("/") ? 1 : 0;
    this.name =
        name.substring(start, Math.max(start, name.length() - (name.endsWith("/") ? 1 : 0)));
    this.loader = loader;
  }

  @Override
  public void parts(Limits limits, Consumer<DocumentPart> parts) {
    try {
      List<URL> places = Collections.list(loader.getResources(name));
      if (places.isEmpty()) {
        parts.accept(
            Unreadable.file(
                name,
                "there is no such file or folder on the class path",
                "check the name, and that a jar lists its folders as entries"));
      }
      for (URL place : places) {
        if (!splitPlace(place, limits, parts)) {
          return;
        }
      }
    } catch (IOException e) {
      parts.accept(Unreadable.file(name, e));
    } catch (URISyntaxException e) {
      parts.accept(Unreadable.file(name, new IOException(e.getMessage(), e)));
    }
  }

  /** Returns whether it was a folder; a file hides later ones of its name. */
  private boolean splitPlace(URL place, Limits limits, Consumer<DocumentPart> parts)
      throws IOException, URISyntaxException {
    if (place.getProtocol().equals("file")) {
      Path path = Path.of(place.toURI());
      new FileManifests(List.of(path)).parts(limits, parts);
      return path.toFile().isDirectory();
    }
    URLConnection connection = place.openConnection();
    connection.setUseCaches(false);
    if (connection instanceof JarURLConnection jar && jar.getJarEntry().isDirectory()) {
      try (JarFile file = jar.getJarFile()) {
        splitJarFolder(file, jar.getJarEntry().getName(), limits, parts);
      }
      return true;
    }
    try (InputStream in = connection.getInputStream()) {
      DocumentSplitter.split(name, in, limits, parts);
    }
    return false;
  }

  private static void splitJarFolder(
      JarFile jar, String folder, Limits limits, Consumer<DocumentPart> parts) throws IOException {
    List<String> files =
        jar.stream()
            .map(JarEntry::getName)
            .filter(file -> file.startsWith(folder) && FileManifests.isManifestName(file))
            .filter(file -> file.indexOf("/.", folder.length() - 1) < 0)
            .sorted()
            .toList();
    for (String file : files) {
      try (InputStream in = jar.getInputStream(jar.getEntry(file))) {
        DocumentSplitter.split(file, in, limits, parts);
      }
    }
  }
}
