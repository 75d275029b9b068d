package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a main class of the tests' class path printed in a JVM with a heap of 256 MiB. */
public record SmallHeap(int exitCode, String output) {
  public static SmallHeap run(Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    String classPath = System.getProperty("java.class.path");
    String modulePath = System.getProperty("jdk.module.path", "");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                modulePath.isEmpty() ? classPath : modulePath + File.pathSeparator + classPath,
                main.getName()));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      child.getOutputStream().close();
      String output = new String(child.getInputStream().readAllBytes(), UTF_8);
      return new SmallHeap(child.waitFor(), output);
    } finally {
      child.destroyForcibly();
    }
  }
}
