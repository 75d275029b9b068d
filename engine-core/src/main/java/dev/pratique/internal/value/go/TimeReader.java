package dev.pratique.internal.value.go;

import dev.pratique.internal.value.budget.EvaluationException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads one time by a Go layout. What the layout leaves out is that of 0000-01-01T00:00:00Z. */
final class TimeReader {
  private static final int UNSET = -1;

  private final String layout;
  private final String text;
  private int position;
  private int elementStart;
  private String element = "";

  private int year;
  private int month = UNSET;
  private int day = UNSET;
  private int dayOfYear = UNSET;
  private int hour;
  private int minute;
  private int second;
  private int nano;
  private String halfOfDay = "";
  private @Nullable Integer offset;
  private int namedOffset;
  private boolean isUtc;

  TimeReader(String layout, String text) {
    this.layout = layout;
    this.text = text;
  }

  GoTime read() {
    for (int at = 0; at < layout.length(); ) {
      int start = at;
      while (at < layout.length() && TimeLayout.elementAt(layout, at).isEmpty()) {
        at++;
      }
      readLiteral(layout.substring(start, at));
      if (at < layout.length()) {
        element = TimeLayout.elementAt(layout, at);
        elementStart = position;
        at += element.length();
        readElement(at);
      }
    }
    if (position < text.length()) {
      throw error("extra text: " + quoted(text.substring(position)));
    }
    int hourOfDay =
        halfOfDay.equalsIgnoreCase("PM") && hour < 12
            ? hour + 12
            : halfOfDay.equalsIgnoreCase("AM") && hour == 12 ? 0 : hour;
    Instant wall = date().atTime(hourOfDay, minute, second, nano).toInstant(ZoneOffset.UTC);
    return isUtc
        ? new GoTime(wall, 0)
        : offset != null
            ? new GoTime(wall.minusSeconds(offset), offset)
            : new GoTime(wall, namedOffset);
  }

  /** A run of spaces in the layout takes any number of them. */
  private void readLiteral(String literal) {
    element = literal;
    for (int i = 0; i < literal.length(); i++) {
      elementStart = position;
      if (literal.charAt(i) != ' ') {
        require(accept(literal.substring(i, i + 1)));
      } else if (i == 0 || literal.charAt(i - 1) != ' ') {
        require(position == text.length() || text.charAt(position) == ' ');
        skipSpaces(text.length());
      }
    }
  }

  private void readElement(int layoutPosition) {
    switch (element) {
      case "2006" -> year = number(4, 4);
      case "06" -> year = (number(2, 2) + 31) % 100 + 1969;
      case "Jan", "January" -> month = name(Month.values()) + 1;
      case "Mon", "Monday" -> name(DayOfWeek.values());
      case "1", "01" -> month = within(number(element.length(), 2), 1, 12, "month");
      case "2", "02" -> day = number(element.length(), 2);
      case "_2" -> {
        skipSpaces(1);
        day = number(1, 2);
      }
      case "002" -> dayOfYear = number(3, 3);
      case "__2" -> {
        skipSpaces(2);
        dayOfYear = number(1, 3);
      }
      case "15" -> hour = within(number(1, 2), 0, 23, "hour");
      case "3", "03" -> hour = within(number(element.length(), 2), 0, 12, "hour");
      case "4", "04" -> minute = within(number(element.length(), 2), 0, 59, "minute");
      case "5", "05" -> {
        second = within(number(element.length(), 2), 0, 59, "second");
        if (!TimeLayout.isFraction(TimeLayout.nextElement(layout, layoutPosition))) {
          readFraction(UNSET);
        }
      }
      case "PM", "pm" -> {
        require(accept(element) || accept(element.equals("PM") ? "AM" : "am"));
        halfOfDay = text.substring(elementStart, position);
      }
      case "MST" -> readZoneName();
      default -> {
        if (TimeLayout.isFraction(element)) {
          readFraction(element.endsWith("0") ? element.length() - 1 : UNSET);
        } else {
          readOffset();
        }
      }
    }
  }

  private void readFraction(int length) {
    boolean hasPoint = text.startsWith(".", position) || text.startsWith(",", position);
    int digits = hasPoint ? GoNumbers.endOfDigits(text, position + 1) - position - 1 : 0;
    require(digits >= length);
    if (digits > 0) {
      int end = position + 1 + (length == UNSET ? digits : length);
      nano = Integer.parseInt((text.substring(position + 1, end) + "00000000").substring(0, 9));
      position = end;
    }
  }

  private void readOffset() {
    if (element.startsWith("Z") && accept("Z")) {
      isUtc = true;
      return;
    }
    boolean isWest = accept("-");
    require(isWest || accept("+"));
    int[] parts = new int[3];
    for (int i = 0; i < element.replace(":", "").length() / 2; i++) {
      require(i == 0 || !element.contains(":") || accept(":"));
      parts[i] = number(2, 2);
    }
    int seconds =
        3600 * within(parts[0], 0, 24, "time zone offset hour")
            + 60 * within(parts[1], 0, 60, "time zone offset minute")
            + within(parts[2], 0, 60, "time zone offset second");
    offset = isWest ? -seconds : seconds;
  }

  /** An abbreviation tells no offset, so the time is taken as UTC. */
  private void readZoneName() {
    if (accept("UTC")) {
      isUtc = true;
    } else if (accept("GMT")) {
      namedOffset = 3600 * signedHours();
    } else if (text.startsWith("+", position) || text.startsWith("-", position)) {
      signedHours();
      require(position - elementStart >= 2);
    } else if (!accept("ChST") && !accept("MeST") && !accept("WITA")) {
      while (position < text.length()
          && text.charAt(position) >= 'A'
          && text.charAt(position) <= 'Z') {
        position++;
      }
      int length = position - elementStart;
      require(length == 3 || ((length == 4 || length == 5) && text.charAt(position - 1) == 'T'));
    }
  }

  private int signedHours() {
    boolean hasSign = text.startsWith("+", position) || text.startsWith("-", position);
    int end = hasSign ? GoNumbers.endOfDigits(text, position + 1) : position;
    Long hours = GoNumbers.parseLong(text.substring(position, end));
    if (hours == null || hours > 23 || hours < -23) {
      return 0;
    }
    position = end;
    return hours.intValue();
  }

  private LocalDate date() {
    if (dayOfYear == UNSET) {
      YearMonth inMonth = YearMonth.of(year, month == UNSET ? 1 : month);
      return inMonth.atDay(within(day == UNSET ? 1 : day, 1, inMonth.lengthOfMonth(), "day"));
    }
    LocalDate date =
        Year.of(year).atDay(within(dayOfYear, 1, Year.of(year).length(), "day-of-year"));
    if (month != UNSET && month != date.getMonthValue()) {
      throw error("day-of-year does not match month");
    }
    if (day != UNSET && day != date.getDayOfMonth()) {
      throw error("day-of-year does not match day");
    }
    return date;
  }

  private int name(Enum<?>[] names) {
    for (int i = 0; i < names.length; i++) {
      int length = element.length() == 3 ? 3 : names[i].name().length();
      if (text.regionMatches(true, position, names[i].name(), 0, length)) {
        position += length;
        return i;
      }
    }
    throw mismatch();
  }

  private int number(int fewestDigits, int mostDigits) {
    String window = text.substring(position, Math.min(text.length(), position + mostDigits));
    int end = position + GoNumbers.endOfDigits(window, 0);
    require(end - position >= fewestDigits);
    int value = Integer.parseInt(text, position, end, 10);
    position = end;
    return value;
  }

  private int within(int value, int least, int most, String what) {
    if (value < least || value > most) {
      throw error(what + " out of range");
    }
    return value;
  }

  private void skipSpaces(int most) {
    for (int i = 0; i < most && text.startsWith(" ", position); i++) {
      position++;
    }
  }

  private boolean accept(String expected) {
    boolean found = text.startsWith(expected, position);
    position += found ? expected.length() : 0;
    return found;
  }

  private void require(boolean holds) {
    if (!holds) {
      throw mismatch();
    }
  }

  private EvaluationException mismatch() {
    return new EvaluationException(
        "parsing time "
            + quoted(text)
            + " as "
            + quoted(layout)
            + ": cannot parse "
            + quoted(text.substring(elementStart))
            + " as "
            + quoted(element));
  }

  private EvaluationException error(String problem) {
    return new EvaluationException("parsing time " + quoted(text) + ": " + problem);
  }

  private static String quoted(String text) {
    return GoText.quote(text);
  }
}
