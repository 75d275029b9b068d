package dev.pratique.controller;

import picocli.CommandLine;

/** Starts the controller, which runs until it is told to stop. */
public final class Main {
  private static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";

  private Main() {}

  public static void main(String[] arguments) {
    if (System.getProperty(LOG_FORMAT) == null) {
      System.setProperty(LOG_FORMAT, "%1$tFT%1$tT.%1$tL %4$s %5$s%6$s%n");
    }
    System.setProperty("java.util.logging.manager", LastingLogs.class.getName());
    LastingLogs.quieten();
    // Or else the JDK withholds the login in HTTPS_PROXY from the proxy.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    Options options = new Options();
    CommandLine command = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      if (CommandLine.printHelpIfRequested(command.parseArgs(arguments))) {
        return;
      }
      if (options.logFormat == Options.LogFormat.JSON) {
        JsonLogs.install();
      }
      Controller controller = new Controller(options);
      Runtime.getRuntime().addShutdownHook(new Thread(controller::stop, "drain"));
      controller.start();
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println("pratique-controller: " + e.getMessage() + " (see --help)");
      System.exit(2);
    } catch (Exception e) {
      System.err.println("pratique-controller: cannot start: " + e.getMessage());
      Runtime.getRuntime().halt(1);
    }
  }
}
