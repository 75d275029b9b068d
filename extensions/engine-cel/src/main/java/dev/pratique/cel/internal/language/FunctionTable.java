package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableSet;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.StructType;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overload;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.function.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The functions and object types of a list of libraries, looked up on first use. Thread-safe. */
final class FunctionTable {
  private final List<Library> libraries;
  private final Map<String, Declared> known = new ConcurrentHashMap<>();

  record Declared(CelFunctionDecl declaration, List<Overload> overloads) {}

  FunctionTable(List<Library> libraries) {
    this.libraries = List.copyOf(libraries);
  }

  FunctionTable with(Library library) {
    List<Library> extended = new ArrayList<>(libraries);
    extended.add(library);
    return new FunctionTable(extended);
  }

  // Unknown names are not remembered: policies could fill the table with them.
  @Nullable Declared find(String name) {
    Declared declared = known.get(name);
    if (declared == null) {
      List<Overload> overloads = Overloads.find(name, libraries);
      if (overloads.isEmpty()) {
        return null;
      }
      List<CelOverloadDecl> declarations = new ArrayList<>();
      for (Overload overload : overloads) {
        declarations.add(overload.declaration());
      }
      declared =
          new Declared(CelFunctionDecl.newFunctionDeclaration(name, declarations), overloads);
      known.put(name, declared);
    }
    return declared;
  }

  @SuppressWarnings("Immutable") // Libraries have no state.
  Optional<CelType> objectType(String name, ImmutableSet<String> fieldsOfInterest) {
    for (Library library : libraries) {
      if (library.hasObjectType(name)) {
        return Optional.of(
            StructType.create(
                name,
                fieldsOfInterest,
                field -> Optional.ofNullable(library.fieldType(name, field)).map(Types::parse)));
      }
    }
    return Optional.empty();
  }
}
