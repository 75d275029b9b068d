package dev.pratique.offline.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes the elements of JUnit's XML format. */
final class JunitXml {
  /** How a case ended, by the name of the element that says so. */
  enum Ending {
    PASSED(""),
    OUTPUT("system-out"),
    SKIPPED("skipped"),
    FAILURE("failure"),
    ERROR("error");

    private final String element;

    Ending(String element) {
      this.element = element;
    }
  }

  record Case(String name, String file, Ending ending, String message, String details) {}

  private interface Step {
    void run() throws XMLStreamException, IOException;
  }

  private final Writer text;
  private final XMLStreamWriter xml;

  JunitXml(Writer text) {
    this.text = text;
    try {
      this.xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
  }

  void begin(Map<String, ?> attributes) {
    write(
        () -> {
          xml.writeStartDocument("UTF-8", "1.0");
          start("\n", "testsuites");
          for (Map.Entry<String, ?> each : new TreeMap<>(attributes).entrySet()) {
            attribute(each.getKey(), each.getValue());
          }
        });
  }

  void suite(String name, List<Case> cases) {
    write(
        () -> {
          start("\n  ", "testsuite");
          attribute("name", name);
          attribute("tests", cases.size());
          attribute("failures", count(cases, Ending.FAILURE));
          attribute("errors", count(cases, Ending.ERROR));
          attribute("skipped", count(cases, Ending.SKIPPED));
          for (Case each : cases) {
            testCase(name, each);
          }
          xml.writeCharacters("\n  ");
          xml.writeEndElement();
        });
  }

  void end() {
    write(
        () -> {
          xml.writeCharacters("\n");
          xml.writeEndDocument();
          xml.flush();
          text.append('\n').flush();
        });
  }

  private void testCase(String suite, Case test) throws XMLStreamException {
    start("\n    ", "testcase");
    attribute("classname", suite);
    attribute("name", test.name);
    attribute("file", test.file);
    if (test.ending != Ending.PASSED) {
      xml.writeStartElement(test.ending.element);
      if (test.ending != Ending.OUTPUT) {
        attribute("message", test.message);
      }
      xml.writeCharacters(test.ending == Ending.SKIPPED ? "" : Printable.lines(test.details));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private void start(String indent, String element) throws XMLStreamException {
    xml.writeCharacters(indent);
    xml.writeStartElement(element);
  }

  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, Printable.line(value.toString()));
  }

  private static long count(List<Case> cases, Ending ending) {
    return cases.stream().filter(each -> each.ending == ending).count();
  }

  private static void write(Step step) {
    try {
      step.run();
    } catch (XMLStreamException e) {
      throw new UncheckedIOException(new IOException(e.getMessage(), e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
