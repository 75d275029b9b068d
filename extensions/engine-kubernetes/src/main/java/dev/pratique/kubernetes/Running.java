package dev.pratique.kubernetes;

/** Work that goes on in the background until it is closed. */
@FunctionalInterface
public interface Running extends AutoCloseable {
  /** Stops the work, and waits a few seconds at most for what is under way. */
  @Override
  void close();
}
