package dev.pratique.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Switches HotSpot's optimizing compiler off, which a jar cannot do by a flag. On a few cores it
 * takes a third of the time of a run over thousands of resources, and the run ends before that has
 * paid off.
 */
final class QuickCompilerOnly extends Thread {
  private static final int MOST_CORES = 4;

  private QuickCompilerOnly() {
    super("pratique-compiler-settings");
    setDaemon(true);
  }

  static void requestOnSmallMachines() {
    boolean hasBothCompilers = !System.getProperty("java.vm.info", "").contains("emulated-client");
    if (hasBothCompilers && Runtime.getRuntime().availableProcessors() <= MOST_CORES) {
      new QuickCompilerOnly().start();
    }
  }

  /**
   * Runs a command of {@code jcmd}. The public way to those starts the whole MBean server, which
   * costs a small run more than it gains, so the jar's manifest opens the package behind it.
   */
  @Override
  public void run() {
    try {
      // It loads the native library.
      Class.forName("com.sun.management.internal.PlatformMBeanProviderImpl");
      Class<?> type = Class.forName("com.sun.management.internal.DiagnosticCommandImpl");
      Method instance = type.getDeclaredMethod("getDiagnosticCommandMBean");
      Method execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
      instance.setAccessible(true);
      execute.setAccessible(true);
      Object commands = instance.invoke(null);
      // Files.createTempFile would take longer to seed its generator than all the rest.
      Path directive =
          Path.of(System.getProperty("java.io.tmpdir"), "pratique-compiler-" + System.nanoTime());
      directive.toFile().deleteOnExit();
      Files.writeString(directive, "[{match: \"*.*\", c2: {Exclude: true}}]", CREATE_NEW);
      execute.invoke(commands, "Compiler.directives_add \"" + directive + "\"");
      Files.delete(directive);
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      // The run is only slower for it.
    }
  }
}
