package dev.pratique.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

class BillOfMaterialsTest {
  private static final Path ROOT = Path.of("..");

  @Test
  void listsEveryLibraryAndNothingElse() throws Exception {
    assertThat(texts(ROOT.resolve("extensions/bom"), "//dependency/artifactId"))
        .containsExactlyInAnyOrderElementsOf(librariesBelow(ROOT));
  }

  private static List<String> librariesBelow(Path module) throws Exception {
    List<String> libraries =
        texts(
            module,
            "/project[parent and not(packaging) and not(properties/not.a.library)]/artifactId");
    for (String child : texts(module, "/project/modules/module")) {
      libraries.addAll(librariesBelow(module.resolve(child)));
    }
    return libraries;
  }

  private static List<String> texts(Path module, String query) throws Exception {
    Object pom =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(module.resolve("pom.xml").toFile());
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(query, pom, XPathConstants.NODESET);
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < nodes.getLength(); i++) {
      texts.add(nodes.item(i).getTextContent());
    }
    return texts;
  }
}
