package dev.pratique.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Switches HotSpot's optimizing compiler off, which a jar cannot do by a flag. On a few cores it
 * takes a third of the time of a run over thousands of resources, and the run ends before that has
 * paid off.
 */
final class QuickCompilerOnly extends Thread {
  private static final int MOST_CORES = 4;

  /** A run that is over by then would only pay for the request. */
  private static final long DELAY_MILLIS = 600;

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

  @Override
  public void run() {
    try {
      Thread.sleep(DELAY_MILLIS);
      var server = ManagementFactory.getPlatformMBeanServer();
      Path directive = Files.createTempFile("pratique-compiler", ".json");
      directive.toFile().deleteOnExit();
      Files.writeString(directive, "[{match: \"*.*\", c2: {Exclude: true}}]");
      server.invoke(
          new ObjectName("com.sun.management:type=DiagnosticCommand"),
          "compilerDirectivesAdd",
          new Object[] {new String[] {directive.toString()}},
          new String[] {String[].class.getName()});
    } catch (InterruptedException | IOException | JMException | RuntimeException e) {
      // The run is only slower for it.
    }
  }
}
