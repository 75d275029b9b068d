package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One HTTPS connection to loopback. It does little, so that a measurement is of the server. */
final class TlsClient implements AutoCloseable {
  record Response(int status, String headers, String body) {}

  private final Socket socket;
  private final InputStream in;

  TlsClient(int port, Identity trusted) throws IOException, GeneralSecurityException {
    KeyStore roots = KeyStore.getInstance("JKS");
    roots.load(null, null);
    roots.setCertificateEntry("server", trusted.certificates()[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    socket = context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    in = new BufferedInputStream(socket.getInputStream());
  }

  static byte[] request(String method, String path, String body) {
    return "%s %s HTTP/1.1\r\nHost: localhost\r\nUser-Agent: kube-apiserver-admission\r\nContent-Length: %s\r\nAccept: application/json, */*\r\nContent-Type: application/json\r\nAccept-Encoding: gzip\r\n\r\n%s"
        .formatted(method, path, body.getBytes(UTF_8).length, body)
        .getBytes(UTF_8);
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  Response send(byte[] request) throws IOException {
    write(request);
    StringBuilder head = new StringBuilder();
    // The last four bytes, until they are an empty line.
    for (int tail = 0; tail != 0x0d0a0d0a; ) {
      int next = in.read();
      if (next < 0) {
        throw new IOException("the server closed the connection");
      }
      head.append((char) next);
      tail = (tail << 8) | next;
    }
    int length = head.indexOf("Content-Length: ") + "Content-Length: ".length();
    byte[] body = in.readNBytes(Integer.parseInt(head, length, head.indexOf("\r", length), 10));
    return new Response(
        Integer.parseInt(head, 9, 12, 10), head.toString(), new String(body, UTF_8));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
