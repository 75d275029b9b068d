package dev.pratique.kubernetes;

/** Work that goes on in the background until it is closed, which any thread may do. */
@FunctionalInterface
public interface Running extends AutoCloseable {
  /** Stops the work, and waits some seconds at most for what is under way. */
  @Override
  void close();
}
