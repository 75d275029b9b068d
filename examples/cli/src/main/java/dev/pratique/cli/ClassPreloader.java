package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/**
 * Loads the classes of a typical run on another core, before the main thread asks for them. Reading
 * and verifying them is over a third of a small run. The build records their names.
 */
final class ClassPreloader extends Thread {
  private ClassPreloader() {
    super("pratique-preloader");
    setDaemon(true);
  }

  /** The launcher sets the property: its archive makes loading too cheap to be worth a thread. */
  static void startIfItHelps() {
    if (Runtime.getRuntime().availableProcessors() > 1
        && !Boolean.getBoolean("pratique.archived")) {
      new ClassPreloader().start();
    }
  }

  @Override
  public void run() {
    try (InputStream list = ClassPreloader.class.getResourceAsStream("classes.txt")) {
      if (list != null) {
        for (String name : new String(list.readAllBytes(), UTF_8).split("\n", -1)) {
          load(name.strip());
        }
      }
    } catch (IOException e) {
      // The run is only slower for it.
    }
  }

  @SuppressWarnings("ReturnValueIgnored")
  private static void load(String name) {
    try {
      // Reflection has the JVM verify a class. Initializing it too could deadlock with its user.
      Class.forName(name, false, ClassPreloader.class.getClassLoader()).getFields();
    } catch (ClassNotFoundException | LinkageError e) {
      // The build's JDK has classes that this one lacks.
    }
  }
}
