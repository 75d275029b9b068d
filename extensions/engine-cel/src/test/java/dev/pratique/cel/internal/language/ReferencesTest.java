package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferencesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      object.spec.containers.all(c, c.name == params.x); 0:object.spec.containers 40:params.x
      object.items.all(object, object.a) && has(object.b.c); 0:object.items 42:object.b.c
      cel.bind(object, object.spec, object.a + .object.b); 17:object.spec 42:object.b
      http.Get('object.spec').a[request.name]; 0:http.Get 26:request.name
      '\uD83D\uDE00' + object.?spec.a; 7:object
      object.a.optMap(x, x.b + y); 0:object.a 25:y
      object.; ~~
      """)
  void findsTheNamesThatNoMacroBinds(String source, String expected) {
    assertThat(
            References.free(source).stream()
                .map(reference -> reference.offset() + ":" + String.join(".", reference.path()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }
}
