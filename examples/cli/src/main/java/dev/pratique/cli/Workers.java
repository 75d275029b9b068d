package dev.pratique.cli;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses and works on documents on all cores, and delivers the products on the calling thread in
 * the order of the input. Only a few batches are under way at once, so memory does not grow with
 * the input. An input of one batch starts no thread.
 */
final class Workers<T> {
  private static final int BATCH_SIZE = 8;
  private static final long HEAP_PER_BATCH = 16 << 20;
  private static final int LARGE_DOCUMENT = 128 << 10;

  private final int threads = Runtime.getRuntime().availableProcessors();
  private final long mostBatches =
      Math.max(2, Math.min(8L * threads, Runtime.getRuntime().maxMemory() / HEAP_PER_BATCH));
  private final Deque<CompletableFuture<List<Runnable>>> pending = new ArrayDeque<>();
  private final Function<Manifest, T> work;
  private final Consumer<T> products;
  private final Consumer<Diagnostic> problems;
  private List<Manifests> batch = new ArrayList<>();
  private @Nullable ExecutorService pool;

  private Workers(Function<Manifest, T> work, Consumer<T> products, Consumer<Diagnostic> problems) {
    this.work = work;
    this.products = products;
    this.problems = problems;
  }

  /**
   * Runs the work on each document; an {@link InvalidInputException} from it counts as problems.
   */
  static <T> void forEach(
      Manifests source,
      Function<Manifest, T> work,
      Consumer<T> products,
      Consumer<Diagnostic> problems) {
    new Workers<>(work, products, problems).run(source);
  }

  static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "pratique-worker");
    thread.setDaemon(true);
    return thread;
  }

  private void run(Manifests source) {
    try {
      source.split(Limits.defaults(), this::add);
      drain();
    } finally {
      if (pool != null) {
        pool.shutdownNow();
      }
    }
  }

  private void drain() {
    List<Runnable> last = process(batch);
    batch = new ArrayList<>();
    while (!pending.isEmpty()) {
      deliverOldest();
    }
    last.forEach(Runnable::run);
  }

  private void add(Manifests part) {
    if (part.textSize() > LARGE_DOCUMENT) {
      // Its tree can take thirty times its text, so it has the heap to itself.
      drain();
      process(List.of(part)).forEach(Runnable::run);
      return;
    }
    batch.add(part);
    if (batch.size() < BATCH_SIZE) {
      return;
    }
    if (pool == null) {
      pool = Executors.newFixedThreadPool(threads, Workers::daemon);
    }
    List<Manifests> full = batch;
    batch = new ArrayList<>();
    pending.add(CompletableFuture.supplyAsync(() -> process(full), pool));
    while (pending.size() >= mostBatches || (!pending.isEmpty() && pending.element().isDone())) {
      deliverOldest();
    }
  }

  private List<Runnable> process(List<Manifests> parts) {
    List<Runnable> deliveries = new ArrayList<>();
    Consumer<Diagnostic> onProblem = problem -> deliveries.add(() -> problems.accept(problem));
    Consumer<Manifest> onDocument =
        document -> {
          try {
            T product = work.apply(document);
            deliveries.add(() -> products.accept(product));
          } catch (InvalidInputException e) {
            e.diagnostics().forEach(onProblem);
          }
        };
    for (Manifests part : parts) {
      part.read(Limits.defaults(), onDocument, onProblem);
    }
    return deliveries;
  }

  private void deliverOldest() {
    try {
      pending.remove().join().forEach(Runnable::run);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
