package dev.pratique.internal.value.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.value.budget.Budget;

/**
 * The text that a regular expression searches, which charges the budget as it is read.
 *
 * <p>For each character RE2 advances every state of the pattern that is still alive. That is a
 * handful for nearly every real text, but all of them for a text made to that end, and counted
 * repeats such as {@code {8,1000}} give thousands. RE2/J does not tell how many are alive. To
 * charge for all would refuse an ordinary search of a large ConfigMap, and to charge for a handful
 * would let a crafted one run for minutes. So a stretch of reads is charged by the time it took,
 * but no less than a fixed rate and no more than the worst case. A search whose worst case fits the
 * limit therefore always passes, however slow the machine is.
 *
 * <p>The fixed rate rises once the text has been read through: one search is linear, but each
 * search for the next match may read on to the end, as {@code a*b|a} does.
 */
public final class MeteredText implements CharSequence {
  private static final int STATES_PER_STEP = 16;
  private static final int WORST_STEPS_PER_STRETCH = 1024;
  private static final int NANOS_PER_STEP = 500;
  private static final int STATES_OF_A_REPEATED_READ = 8;
  // A worst case that is this many times the limit is not worth starting.
  private static final int HOPELESS_FACTOR = 200;

  private final String text;
  private final int states;
  private final int stretch;
  private final Budget budget;
  private int leftInStretch;
  private long reads;
  private long stretchStarted = System.nanoTime();

  private MeteredText(String text, int states, Budget budget) {
    this.text = text;
    this.states = states;
    this.stretch = Math.max(1, WORST_STEPS_PER_STRETCH * STATES_PER_STEP / states);
    this.budget = budget;
    this.leftInStretch = stretch;
  }

  /** Returns a matcher whose searches are charged to the budget. */
  public static Matcher matcher(Pattern pattern, String text, Budget budget) {
    int states = pattern.programSize();
    long worst = (long) text.length() * states / STATES_PER_STEP;
    if (worst / HOPELESS_FACTOR > budget.limits().steps()) {
      budget.spend(worst);
    }
    // This pays for the last stretch, which no read ends.
    budget.spend(Math.min(worst, Math.min(text.length(), WORST_STEPS_PER_STRETCH)));
    return pattern.matcher(new MeteredText(text, states, budget));
  }

  @Override
  public char charAt(int index) {
    if (--leftInStretch == 0) {
      endStretch();
    }
    return text.charAt(index);
  }

  private void endStretch() {
    long now = System.nanoTime();
    long least = reads > text.length() ? Math.min(states, STATES_OF_A_REPEATED_READ) : 1;
    long timed =
        Math.min(
            (now - stretchStarted) / NANOS_PER_STEP, (long) stretch * states / STATES_PER_STEP);
    budget.spend(Math.max(timed, Math.max(1, stretch * least / STATES_PER_STEP)));
    reads += stretch;
    leftInStretch = stretch;
    stretchStarted = now;
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
