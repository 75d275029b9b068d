package dev.pratique.controller;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in for a Service: it passes each TCP connection to a replica that was lately ready. */
final class Forwarder implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Replica> replicas = new CopyOnWriteArrayList<>();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger turn = new AtomicInteger();
  private volatile List<Replica> ready = List.of();

  Forwarder() throws IOException {
    threads.execute(this::accept);
    threads.execute(this::probe);
  }

  int port() {
    return listener.getLocalPort();
  }

  Replica add(Replica replica) {
    replicas.add(replica);
    return replica;
  }

  boolean sendsTo(Replica replica) {
    return ready.contains(replica);
  }

  private void probe() {
    while (!listener.isClosed()) {
      ready = replicas.stream().filter(replica -> replica.status("/readyz") == 200).toList();
      Replica.pause(250);
    }
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket caller = listener.accept();
        threads.execute(() -> forward(caller));
      } catch (IOException closed) {
        return;
      }
    }
  }

  private void forward(Socket caller) {
    List<Replica> choices = ready;
    open.add(caller);
    try (caller;
        Socket server = new Socket()) {
      if (!choices.isEmpty()) {
        int port = choices.get(turn.getAndIncrement() % choices.size()).port;
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        threads.execute(() -> copy(caller, server));
        copy(server, caller);
      }
    } catch (IOException refused) {
      // The caller sees its connection close, and counts a failure.
    } finally {
      open.remove(caller);
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
      to.shutdownOutput();
    } catch (IOException closed) {
      // One side has gone, and forward() closes the other.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : open) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
