package dev.pratique.cli.input;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pratique.offline.input.RemoteFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Temporary copies of the Git repositories that arguments name. */
public final class Checkouts implements AutoCloseable {
  private final RemoteFiles remote;
  private final List<Path> folders = new ArrayList<>();

  public Checkouts(RemoteFiles remote) {
    this.remote = remote;
  }

  /** Returns the path that an argument names, or where its URL was copied to. */
  public Path locate(String argument) {
    if (!RemoteFiles.isUrl(argument)) {
      return Inputs.path(argument);
    }
    try {
      Path folder = Files.createTempDirectory("pratique-git");
      folders.add(folder);
      return remote.checkOut(argument, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      for (Path folder : folders) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
