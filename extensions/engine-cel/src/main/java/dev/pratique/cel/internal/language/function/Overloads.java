package dev.pratique.cel.internal.language.function;

import java.util.ArrayList;
import java.util.List;

/**
 * Collects the overloads of one function. A signature reads {@code "list<T>, int -> T"}; see {@link
 * Types} for the names. The first overload that accepts the arguments is the one that runs.
 */
public final class Overloads {
  private final String name;
  private final List<Overload> overloads = new ArrayList<>();

  private boolean isOverridden;
  private int declared;

  private Overloads(String name) {
    this.name = name;
  }

  /** Returns the overloads that the libraries have for a name. */
  public static List<Overload> find(String name, List<Library> libraries) {
    Overloads found = new Overloads(name);
    for (Library library : libraries) {
      library.declare(name, found);
    }
    return List.copyOf(found.overloads);
  }

  /** Adds an overload that is called as {@code f(a, b)}. */
  public void function(String signature, Implementation implementation) {
    add(false, signature, implementation);
  }

  /** Like {@link #function}, but in place of all other functions of this name. Methods stay. */
  public void overridingFunction(String signature, Implementation implementation) {
    overloads.removeIf(overload -> !overload.declaration().isInstanceFunction());
    function(signature, implementation);
    isOverridden = true;
  }

  /** Adds an overload that is called as {@code a.f(b)}; the receiver is the first parameter. */
  public void method(String signature, Implementation implementation) {
    add(true, signature, implementation);
  }

  /** Like {@link #method}, but in place of the earlier methods of this name. */
  public void overridingMethod(String signature, Implementation implementation) {
    overloads.removeIf(overload -> overload.declaration().isInstanceFunction());
    method(signature, implementation);
  }

  /**
   * Adds {@link #function} once for each type, which takes the place of {@code #} in the signature.
   */
  public void functions(List<String> types, String signature, Implementation implementation) {
    for (String type : types) {
      function(signature.replace("#", type), implementation);
    }
  }

  /**
   * Adds {@link #method} once for each type, which takes the place of {@code #} in the signature.
   */
  public void methods(List<String> types, String signature, Implementation implementation) {
    for (String type : types) {
      method(signature.replace("#", type), implementation);
    }
  }

  private void add(boolean method, String signature, Implementation implementation) {
    if (method || !isOverridden) {
      overloads.add(new Overload(name, declared++, method, signature, implementation));
    }
  }
}
