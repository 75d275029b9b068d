package dev.pratique.example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An admission webhook. All that it does is set in {@code application.yaml}. */
@SpringBootApplication
public class WebhookApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(WebhookApplication.class, arguments);
  }
}
