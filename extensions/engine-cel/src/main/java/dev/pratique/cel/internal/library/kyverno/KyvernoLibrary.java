package dev.pratique.cel.internal.library.kyverno;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.regex.RandomText;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Kyverno's user, image, hash, random, transform, json, yaml, gzip, time and x509 libraries. */
public final class KyvernoLibrary implements Library {
  private static final String SERVICE_ACCOUNT = "user.ServiceAccount";
  private static final String SERVICE_ACCOUNT_PREFIX = "system:serviceaccount:";
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);
  private static final long SECONDS_FROM_YEAR_ONE_TO_EPOCH = 62_135_596_800L;

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "parseServiceAccount", "user.parseServiceAccount" ->
          overloads.function(
              "string -> object<" + SERVICE_ACCOUNT + ">",
              call -> serviceAccount(call.built(call.string(0))));
      case "image",
          "parseImageReference",
          "isImage",
          "containsDigest",
          "registry",
          "repository",
          "identifier",
          "tag",
          "digest" ->
          ImageValue.declare(name, overloads);
      case "md5", "hash.md5" -> hash(overloads, "MD5");
      case "sha1", "hash.sha1" -> hash(overloads, "SHA-1");
      case "sha256", "hash.sha256" -> hash(overloads, "SHA-256");
      case "listObjToMap", "transform.listObjToMap" ->
          overloads.function(
              "list<dyn>, list<dyn>, string, string -> map<string, dyn>", KyvernoLibrary::zipToMap);
      case "json.unmarshal" -> overloads.function("string -> dyn", DocumentFunctions::json);
      case "json.marshal", "json.encode" ->
          overloads.function("dyn -> string", call -> call.built(GoText.json(call.jsonToWrite(0))));
      case "gzip.compress" -> overloads.function("dyn -> bytes", Gzip::compress);
      case "gzip.decompress" -> overloads.function("bytes -> string", Gzip::decompress);
      case "yaml.parse" -> overloads.function("string -> dyn", DocumentFunctions::yaml);
      case "x509.decode" -> overloads.function("string -> dyn", DocumentFunctions::x509);
      case "random", "random.random" ->
          overloads.functions(List.of("", "string"), "# -> string", KyvernoLibrary::random);
      case "time.now" ->
          overloads.function("-> timestamp", call -> call.host().now().atOffset(ZoneOffset.UTC));
      case "time.truncate" ->
          overloads.function(
              "timestamp, duration -> timestamp",
              call -> truncate(call.timestamp(0), call.get(1, Duration.class)));
      case "time.toCron" ->
          overloads.function("timestamp -> string", call -> toCron(call.timestamp(0)));
      default -> {}
    }
  }

  @Override
  public boolean hasObjectType(String typeName) {
    return typeName.equals(SERVICE_ACCOUNT);
  }

  @Override
  public @Nullable String fieldType(String typeName, String field) {
    return field.equals("Name") || field.equals("Namespace") ? "string" : null;
  }

  private static MapValue serviceAccount(String user) {
    int start = SERVICE_ACCOUNT_PREFIX.length();
    int colon = user.startsWith(SERVICE_ACCOUNT_PREFIX) ? user.indexOf(':', start) : -1;
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("Name", colon < 0 ? "" : user.substring(colon + 1));
    fields.put("Namespace", colon < 0 ? "" : user.substring(start, colon));
    return MapValue.object(SERVICE_ACCOUNT, fields);
  }

  private static void hash(Overloads overloads, String algorithm) {
    overloads.function(
        "string -> string",
        call -> {
          try {
            return call.built(
                HexFormat.of()
                    .formatHex(
                        MessageDigest.getInstance(algorithm)
                            .digest(call.string(0).getBytes(UTF_8))));
          } catch (NoSuchAlgorithmException e) {
            throw new CelException("this Java runtime does not offer " + algorithm);
          }
        });
  }

  private static String random(Call call) {
    try {
      return RandomText.generate(
          call.count() == 0 ? "[0-9a-z]{8}" : call.string(0), call.host().random(), call.budget());
    } catch (EvaluationException e) {
      throw new CelException(e.getMessage());
    }
  }

  private static MapValue zipToMap(Call call) {
    ListValue keys = call.list(0);
    ListValue values = call.list(1);
    if (keys.size() != values.size()) {
      throw new CelException(
          "listObjToMap must take lists of equal length. list1: "
              + keys.size()
              + ", list2: "
              + values.size());
    }
    call.budget().grow(48L * keys.size());
    Map<String, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      if (!(keys.get(i) instanceof MapValue keyHolder
          && keyHolder.find(call.string(2)) instanceof String key)) {
        throw new CelException(
            "the passed key name cannot be handled as a string in the key object list");
      }
      if (!(values.get(i) instanceof MapValue valueHolder)) {
        throw new CelException(
            "object cannot be handled as a map string to any in the value object list");
      }
      EqualityAndOrder.chargeLookup(key, call.budget());
      entries.put(key, Objects.requireNonNullElse(valueHolder.find(call.string(3)), Values.NULL));
    }
    return MapValue.wrap(entries);
  }

  // Go rounds down to a multiple of the duration since the year 1.
  private static OffsetDateTime truncate(OffsetDateTime time, Duration unit) {
    if (unit.isNegative() || unit.isZero()) {
      return time;
    }
    BigInteger nanos =
        BigInteger.valueOf(time.toEpochSecond() + SECONDS_FROM_YEAR_ONE_TO_EPOCH)
            .multiply(NANOS_PER_SECOND)
            .add(BigInteger.valueOf(time.getNano()));
    return time.minusNanos(nanos.mod(BigInteger.valueOf(unit.toNanos())).longValue());
  }

  private static String toCron(OffsetDateTime time) {
    return time.getMinute()
        + " "
        + time.getHour()
        + " "
        + time.getDayOfMonth()
        + " "
        + time.getMonthValue()
        + " "
        + time.getDayOfWeek().getValue() % 7;
  }
}
