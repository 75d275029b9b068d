package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.cli.command.Commands;
import dev.pratique.cli.output.Terminal;

/** The entry point. */
public final class Main {
  /** The code that the JVM's own {@code -XX:+ExitOnOutOfMemoryError} gives. */
  private static final int OUT_OF_MEMORY = 3;

  // It is encoded while there is still room.
  private static final byte[] NO_MEMORY =
      "error: out of memory; give Java more, as in `java -Xmx2g -jar pratique.jar`\n"
          .getBytes(UTF_8);

  private Main() {}

  public static void main(String[] arguments) {
    ClassPreloader.startIfItHelps();
    // picocli would load java.sql and java.time by reflection, for types that no flag has.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    // Or else the JDK withholds the login in HTTPS_PROXY from the proxy.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    QuickCompilerOnly.requestOnSmallMachines();
    Thread.setDefaultUncaughtExceptionHandler(Main::stop);
    System.exit(Commands.run(Terminal.system(), arguments));
  }

  // Synchronized, so that the line is printed once however many threads run out.
  private static synchronized void stop(Thread thread, Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        System.err.write(NO_MEMORY, 0, NO_MEMORY.length);
        Runtime.getRuntime().halt(OUT_OF_MEMORY);
      }
    }
    System.err.print("Exception in thread " + thread.getName() + ": ");
    failure.printStackTrace(System.err);
  }
}
