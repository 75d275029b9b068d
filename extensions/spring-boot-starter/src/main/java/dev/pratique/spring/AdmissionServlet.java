package dev.pratique.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pratique.MalformedReviewException;
import dev.pratique.kubernetes.AdmissionEndpoint;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * Passes bytes between the server and the endpoint. As a plain servlet it is out of reach of the
 * application's message converters, JSON settings and exception handlers.
 */
final class AdmissionServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private final transient AdmissionEndpoint endpoint;
  private final String root;
  private final transient ObservationRegistry observations;

  AdmissionServlet(AdmissionEndpoint endpoint, String root, ObservationRegistry observations) {
    this.endpoint = endpoint;
    this.root = root;
    this.observations = observations;
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path =
        request.getServletPath().substring(root.length())
            + requireNonNullElse(request.getPathInfo(), "");
    if (!endpoint.serves(path)) {
      sendText(response, HttpServletResponse.SC_NOT_FOUND, "no webhook has this path");
      return;
    }
    Observation observation = Observation.start("pratique.admission", observations);
    String webhook = "none";
    String outcome = "failed";
    try (Observation.Scope scope = observation.openScope()) {
      AdmissionEndpoint.Reply reply =
          endpoint.answer(path, timeoutOf(request), request.getInputStream());
      webhook = reply.webhook();
      outcome = reply.shed() ? "shed" : reply.allowed() ? "allowed" : "denied";
      send(response, "application/json", reply.body());
    } catch (MalformedReviewException e) {
      outcome = "malformed";
      sendText(response, HttpServletResponse.SC_BAD_REQUEST, String.valueOf(e.getMessage()));
    } finally {
      observation
          .lowCardinalityKeyValue("webhook", webhook)
          .lowCardinalityKeyValue("outcome", outcome)
          .stop();
    }
  }

  // getParameter would consume a body that is sent as a form, as curl does by default.
  private static @Nullable String timeoutOf(HttpServletRequest request) {
    return UriComponentsBuilder.newInstance()
        .query(request.getQueryString())
        .build()
        .getQueryParams()
        .getFirst("timeout");
  }

  private static void sendText(HttpServletResponse response, int status, String text)
      throws IOException {
    response.setStatus(status);
    send(response, "text/plain;charset=UTF-8", (text + "\n").getBytes(UTF_8));
  }

  private static void send(HttpServletResponse response, String type, byte[] body)
      throws IOException {
    response.setContentType(type);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
