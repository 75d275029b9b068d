package dev.pratique.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.pratique.hostile.Runaways.Runaway;
import dev.pratique.testing.SmallHeap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SmallHeapTest {
  @TestFactory
  Stream<DynamicTest> eachRunawayIsRefusedWithTheNameOfALimit() throws Exception {
    List<Runaway> runaways = Runaways.all();
    SmallHeap child = SmallHeap.run(Runaways.class);
    List<String> answers = child.output().lines().toList();

    assertThat(child.exitCode()).as(child.output()).isZero();
    return IntStream.range(0, runaways.size())
        .mapToObj(
            i ->
                dynamicTest(
                    runaways.get(i).name(),
                    () -> assertThat(answers.get(i)).contains(runaways.get(i).refusal())));
  }

  @Test
  void aPodOfAMillionValuesIsDecided() throws Exception {
    assertThat(SmallHeap.run(LargePods.class).output().lines())
        .containsExactly("FAIL", "FAIL", "LIMIT", "LIMIT", "LIMIT", "LIMIT", "PASS");
  }
}
