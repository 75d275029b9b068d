package dev.pratique.internal.value.json;

import com.google.re2j.Pattern;
import dev.pratique.internal.value.budget.Budget;

/**
 * A text that charges for being read again and again. One search is linear, but each search for the
 * next match may read on to the end, as {@code a*b|a} does.
 */
public final class MeteredText implements CharSequence {
  private static final int READS_PER_CHARGE = 1024;

  private final String text;
  private final long stepsPerCharge;
  private final Budget budget;
  private long readsLeft;

  /** The caller has paid for one pass. */
  public MeteredText(String text, Pattern pattern, Budget budget) {
    this.text = text;
    this.stepsPerCharge = (long) READS_PER_CHARGE * pattern.programSize() / 16;
    this.budget = budget;
    this.readsLeft = text.length() + (long) READS_PER_CHARGE;
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0) {
      readsLeft = READS_PER_CHARGE;
      budget.spend(stepsPerCharge);
    }
    return text.charAt(index);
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
