package dev.pratique.convert.internal.query;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import java.util.List;

/**
 * The variable {@code images}. CEL's {@code image()} spells Docker Hub and its official images in
 * another way, so the parts of a name are found with regular expressions.
 */
final class ImageVariable {
  private static final List<String> LISTS =
      List.of("containers", "initContainers", "ephemeralContainers");
  private static final String REGISTRY = "^([^/]*[.:][^/]*|localhost)/";

  private ImageVariable() {}

  /** Returns the variable, of which one container at a time can be read. */
  static Value of() {
    return opaque()
        .withFields(
            (list, demanded) -> {
              if (!LISTS.contains(list)) {
                throw unsupported();
              }
              return opaque()
                  .withFields(
                      (name, isDemanded) -> {
                        throw unsupported();
                      });
            });
  }

  private static Value opaque() {
    return Value.of(Cel.name("images"), Type.MAP);
  }

  static boolean is(Value value) {
    return value.cel().equals(Cel.name("images"));
  }

  /** Returns the image of the container whose {@code name} field is the given value. */
  static Value ofContainerNamed(Value name) {
    Cel read = name.cel();
    if (read.form() != Cel.Form.FIELD
        || !read.text().equals(".name")
        || read.parts().get(0).form() != Cel.Form.LOCAL) {
      throw unsupported();
    }
    Cel image = read.parts().get(0).field("image");
    Cel registry = image.method("find", Cel.of(REGISTRY));
    Cel rest = image.method("substring", registry.method("size"));
    Cel tag =
        image
            .method("split", Cel.of("@"))
            .index(Cel.of(0), false)
            .method("find", Cel.of(":[^/]+$"));
    return Value.of(image, Type.MAP)
        .withFields(
            (part, isDemanded) ->
                Value.of(
                    switch (part) {
                      case "registry" ->
                          image
                              .method("matches", Cel.of(REGISTRY))
                              .choose(
                                  image.method("split", Cel.of("/")).index(Cel.of(0), false),
                                  Cel.of("docker.io"));
                      case "path" -> rest.method("find", Cel.of("^[^:@]+"));
                      case "tag" ->
                          // A name with a digest and no tag has no such key.
                          tag.eq(Cel.of(""))
                              .and(image.method("contains", Cel.of("@")).not())
                              .choose(Cel.of("latest"), tag.method("substring", Cel.of(1)))
                              .failing();
                      default -> throw unsupported();
                    },
                    Type.WORD));
  }

  static UnconvertibleException unsupported() {
    return new UnconvertibleException(
        "`images` is converted only for the `registry`, `path` and `tag` of a loop's container",
        "use `image(c.image)` by hand; it calls Docker Hub `index.docker.io`, and adds `library/`");
  }
}
