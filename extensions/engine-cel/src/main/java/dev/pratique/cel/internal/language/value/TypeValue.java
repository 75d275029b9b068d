package dev.pratique.cel.internal.language.value;

/** A type as a value: what {@code type(x)} returns, and what {@code int} stands for. */
public record TypeValue(String name) {
  @Override
  public String toString() {
    return name;
  }
}
