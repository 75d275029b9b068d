package dev.pratique.image.internal.http;

import dev.pratique.Deadline;
import dev.pratique.internal.value.http.AddressZone;
import java.net.URI;

/**
 * One HTTP request.
 *
 * @param authorization the header for the origin of {@code uri} alone; empty for none
 * @param form the body of a POST
 * @param limit how far into the host's network it may go
 */
record Call(
    String method,
    URI uri,
    String accept,
    String authorization,
    String form,
    int maxBytes,
    AddressZone limit,
    Deadline deadline) {
  static Call get(URI uri, String accept, int maxBytes, AddressZone limit, Deadline deadline) {
    return new Call("GET", uri, accept, "", "", maxBytes, limit, deadline);
  }

  Call asHead() {
    return new Call("HEAD", uri, accept, authorization, form, Integer.MAX_VALUE, limit, deadline);
  }

  Call posting(String body) {
    return new Call("POST", uri, accept, authorization, body, maxBytes, limit, deadline);
  }

  Call withAuthorization(String header) {
    return new Call(method, uri, accept, header, form, maxBytes, limit, deadline);
  }

  /** Names the request as Go's client does in Kyverno's messages, where a HEAD is a GET too. */
  @Override
  public String toString() {
    return (form.isEmpty() ? "Get \"" : "Post \"") + Addresses.printable(uri) + "\"";
  }
}
