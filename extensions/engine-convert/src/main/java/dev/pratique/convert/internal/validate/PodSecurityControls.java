package dev.pratique.convert.internal.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The controls of the Pod Security Standards, as tests of a Pod's spec and of its containers. */
final class PodSecurityControls {
  private static final String CONTEXT = "securityContext.";
  private static final String APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
  private static final List<String> PROFILES = List.of("RuntimeDefault", "Localhost");
  private static final List<String> CAPABILITIES =
      words(
          "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT");
  private static final List<String> VOLUMES =
      words(
          "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret");

  /** One control. Its name is what exclusions call it, and its demand ends a sentence. */
  record Control(
      String name,
      String demand,
      List<Setting> onPod,
      List<Setting> onContainers,
      boolean sparesWindows) {}

  /** A field of a control. It is demanded if leaving it out can break the control. */
  record Setting(String path, boolean isDemanded, Function<Subject, Cel> test) {}

  /** An exclusion of one field, for some of its values or, without any, for all. */
  record Pardon(Cel applies, List<String> values) {}

  /** A container or a Pod's spec, and the exclusions of each of its fields. */
  record Subject(Place holder, Place spec, Function<String, List<Pardon>> pardons, Draft draft) {
    /** Returns whether a finding is excused, given a test that its values fit some patterns. */
    Cel excuses(String field, Function<List<String>, Cel> fit) {
      return Logic.or(
          pardons.apply(field).stream()
              .map(
                  each ->
                      each.applies.and(each.values.isEmpty() ? Cel.TRUE : fit.apply(each.values)))
              .toList());
    }

    Cel excuses(String field, Value found) {
      return excuses(field, values -> fits(found, values));
    }

    /** Tests what a path such as {@code ports[*].hostPort} leads to. */
    Cel each(Place from, String path, Function<Place, Cel> test) {
      int list = path.indexOf("[*].");
      if (list < 0) {
        return test.apply(at(from, path));
      }
      return Value.of(at(from, path.substring(0, list)))
          .test(
              all ->
                  all.items(draft.locals())
                      .all(one -> each(one.place(), path.substring(list + "[*].".length()), test)),
              Cel.TRUE);
    }
  }

  private PodSecurityControls() {}

  static List<Control> of(boolean isRestricted, int minor) {
    Setting hostProcess = isNot(CONTEXT + "windowsOptions.hostProcess", Cel.TRUE);
    Setting appArmor = among(CONTEXT + "appArmorProfile.type", PROFILES);
    Setting seccomp = among(CONTEXT + "seccompProfile.type", PROFILES);
    List<Setting> seLinux =
        List.of(
            among(
                CONTEXT + "seLinuxOptions.type",
                words(
                    " container_t container_init_t container_kvm_t"
                        + (minor >= 31 ? " container_engine_t" : ""))),
            among(CONTEXT + "seLinuxOptions.user", List.of("")),
            among(CONTEXT + "seLinuxOptions.role", List.of("")));
    List<Control> controls =
        new ArrayList<>(
            List.of(
                onPod(
                    "Host Namespaces",
                    "hostNetwork, hostPID and hostIPC are not true",
                    words("hostNetwork hostPID hostIPC").stream()
                        .map(name -> isNot(name, Cel.TRUE))
                        .toList()),
                new Control(
                    "HostProcess",
                    "windowsOptions.hostProcess is not true",
                    List.of(hostProcess),
                    List.of(hostProcess),
                    false),
                onContainers(
                    "Privileged Containers",
                    "no container is privileged",
                    isNot(CONTEXT + "privileged", Cel.TRUE)),
                onContainers(
                    "Capabilities",
                    "containers add only these capabilities: " + String.join(", ", CAPABILITIES),
                    adds(CAPABILITIES)),
                onPod(
                    "HostPath Volumes",
                    "no volume is a hostPath",
                    List.of(
                        new Setting("volumes[*].hostPath", false, PodSecurityControls::hostPaths))),
                onContainers(
                    "Host Ports",
                    "no container has a hostPort",
                    field("ports[*].hostPort", port -> port.cel().eq(Cel.of(0)))),
                new Control(
                    "", "no probe or lifecycle hook names a host", List.of(), probeHosts(), false),
                new Control(
                    "AppArmor",
                    "AppArmor profiles are RuntimeDefault or Localhost",
                    List.of(
                        appArmor,
                        new Setting(
                            "metadata.annotations",
                            false,
                            PodSecurityControls::appArmorAnnotations)),
                    List.of(appArmor),
                    false),
                new Control(
                    "SELinux",
                    "seLinuxOptions have a container type, and no user or role",
                    seLinux,
                    seLinux,
                    false),
                onContainers(
                    "/proc Mount Type",
                    "procMount is Default",
                    among(CONTEXT + "procMount", List.of("Default"))),
                new Control(
                    "Seccomp",
                    "seccomp profiles are RuntimeDefault or Localhost",
                    List.of(seccomp),
                    List.of(seccomp),
                    false),
                onPod(
                    "Sysctls",
                    "only safe sysctls are set",
                    List.of(among(CONTEXT + "sysctls[*].name", sysctls(minor))))));
    if (isRestricted) {
      controls.addAll(restricted(minor >= 25));
    }
    return controls;
  }

  private static List<Control> restricted(boolean sparesWindows) {
    Setting nonRoot = isNot(CONTEXT + "runAsNonRoot", Cel.FALSE);
    Setting user = isNot(CONTEXT + "runAsUser", Cel.of(0));
    return List.of(
        onPod(
            "Volume Types",
            "volumes are of these types: " + String.join(", ", VOLUMES),
            List.of(new Setting("volumes[*]", false, PodSecurityControls::volumeTypes))),
        new Control(
            "Privilege Escalation",
            "every container sets allowPrivilegeEscalation to false",
            List.of(),
            List.of(
                new Setting(
                    CONTEXT + "allowPrivilegeEscalation", true, PodSecurityControls::escalation)),
            sparesWindows),
        new Control(
            "Running as Non-root",
            "the Pod or each container sets runAsNonRoot to true",
            List.of(nonRoot),
            List.of(
                nonRoot,
                inherited(
                    "runAsNonRoot", "runAsNonRoot", own -> own.orValue(Cel.FALSE).eq(Cel.TRUE))),
            false),
        new Control(
            "Running as Non-root user", "runAsUser is not 0", List.of(user), List.of(user), false),
        new Control(
            "Seccomp",
            "the Pod or each container has a seccompProfile",
            List.of(),
            List.of(inherited("seccompProfile", "seccompProfile.type", Place::isSet)),
            sparesWindows),
        new Control(
            "Capabilities",
            "every container drops ALL capabilities, and adds none but NET_BIND_SERVICE",
            List.of(),
            List.of(
                new Setting(CONTEXT + "capabilities.drop", true, PodSecurityControls::dropsAll),
                adds(List.of("NET_BIND_SERVICE"))),
            sparesWindows));
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').splitToList(text);
  }

  private static List<String> sysctls(int minor) {
    return words(
        "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range net.ipv4.tcp_syncookies"
            + (minor >= 27 ? " net.ipv4.ip_local_reserved_ports" : "")
            + (minor >= 29
                ? " net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time"
                : "")
            + (minor >= 32 ? " net.ipv4.tcp_rmem net.ipv4.tcp_wmem" : ""));
  }

  private static List<Setting> probeHosts() {
    return words("livenessProbe readinessProbe startupProbe lifecycle.postStart lifecycle.preStop")
        .stream()
        .flatMap(probe -> Stream.of(probe + ".httpGet.host", probe + ".tcpSocket.host"))
        .map(path -> among(path, List.of("")))
        .toList();
  }

  private static Control onPod(String name, String demand, List<Setting> settings) {
    return new Control(name, demand, settings, List.of(), false);
  }

  private static Control onContainers(String name, String demand, Setting setting) {
    return new Control(name, demand, List.of(), List.of(setting), false);
  }

  private static Place at(Place from, String path) {
    return Splitter.on('.')
        .splitToStream(path)
        .reduce(from, Place::field, (first, second) -> second);
  }

  private static Cel fits(Value found, List<String> patterns) {
    patterns.forEach(found.origin()::note);
    return Wildcards.matchesAny(Texts.of(found), patterns);
  }

  /** Returns a setting that may be left out. */
  private static Setting field(String path, Function<Value, Cel> isAllowed) {
    return new Setting(
        path,
        false,
        subject ->
            subject.each(
                subject.holder,
                path,
                place ->
                    Value.of(place)
                        .test(
                            value -> isAllowed.apply(value).or(subject.excuses(path, value)),
                            Cel.TRUE)));
  }

  private static Setting isNot(String path, Cel forbidden) {
    Value found = Value.of(requireNonNull(forbidden.constant()));
    return new Setting(
        path,
        false,
        subject ->
            at(subject.holder, path)
                .orValue(Cel.NULL)
                .ne(forbidden)
                .or(subject.excuses(path, found)));
  }

  private static Setting among(String path, List<String> allowed) {
    return field(path, value -> fits(value, allowed));
  }

  private static Setting inherited(String name, String field, Function<Place, Cel> podHasIt) {
    return new Setting(
        CONTEXT + field,
        true,
        subject ->
            podHasIt
                .apply(at(subject.spec, CONTEXT + name))
                .or(at(subject.holder, CONTEXT + name).isSet())
                .or(subject.excuses(CONTEXT + field, values -> Cel.TRUE)));
  }

  private static Setting adds(List<String> allowed) {
    String path = CONTEXT + "capabilities.add";
    return new Setting(
        path,
        false,
        subject -> {
          Function<List<String>, Cel> addsOnly =
              more ->
                  Value.of(at(subject.holder, path))
                      .test(
                          all ->
                              all.items(subject.draft.locals())
                                  .all(
                                      each ->
                                          fits(
                                              each,
                                              Stream.concat(allowed.stream(), more.stream())
                                                  .toList())),
                          Cel.TRUE);
          return addsOnly.apply(List.of()).or(subject.excuses(path, addsOnly));
        });
  }

  private static Cel dropsAll(Subject subject) {
    String path = CONTEXT + "capabilities.drop";
    Value dropped = Value.of(at(subject.holder, path));
    Locals locals = subject.draft.locals();
    return dropped
        .test(all -> all.items(locals).exists(each -> fits(each, List.of("ALL"))), Cel.FALSE)
        .or(
            subject.excuses(
                path,
                values ->
                    dropped.test(
                        all -> all.items(locals).all(each -> fits(each, values)), Cel.TRUE)));
  }

  private static Cel escalation(Subject subject) {
    String path = CONTEXT + "allowPrivilegeEscalation";
    Cel allowed = at(subject.holder, path).orValue(Cel.NULL);
    // An exclusion calls the value of a security context that leaves this out `nil`.
    Function<List<String>, Cel> fit =
        values ->
            subject
                .holder
                .field("securityContext")
                .isSet()
                .not()
                .or(
                    allowed
                        .eq(Cel.TRUE)
                        .choose(
                            Wildcards.matchesAny(Cel.of("true"), values),
                            Wildcards.matchesAny(Cel.of("nil"), values)));
    return allowed.eq(Cel.FALSE).or(subject.excuses(path, fit));
  }

  private static Cel hostPaths(Subject subject) {
    String path = "volumes[*].hostPath";
    return subject.each(
        subject.holder,
        path,
        source ->
            source
                .isSet()
                .not()
                .or(subject.excuses(path, Value.of(source.asPresent().field("path").asPresent()))));
  }

  private static Cel volumeTypes(Subject subject) {
    return Value.of(subject.holder.field("volumes"))
        .test(
            all ->
                all.items(subject.draft.locals())
                    .all(
                        volume -> {
                          Place place = volume.place();
                          Stream.of("emptyDir", "hostPath", "nfs").forEach(place::field);
                          Cel isAllowed =
                              subject
                                  .draft
                                  .locals()
                                  .exists(
                                      subject
                                          .draft
                                          .variables()
                                          .named("allowedVolumeTypes", Literals.texts(VOLUMES)),
                                      "kind",
                                      kind ->
                                          place
                                              .plain()
                                              .index(kind, true)
                                              .method("orValue", Literals.dynamic(Cel.NULL))
                                              .ne(Cel.NULL));
                          Cel ofAny = subject.excuses("volumes[*].unknown", values -> Cel.TRUE);
                          List<Cel> excused = new ArrayList<>(List.of(isAllowed, ofAny));
                          for (String kind : place.type().schema().fieldNames()) {
                            Cel ofKind = subject.excuses("volumes[*]." + kind, values -> Cel.TRUE);
                            excused.add(
                                ofKind.equals(ofAny)
                                    ? Cel.FALSE
                                    : place.field(kind).isSet().and(ofKind));
                          }
                          return Logic.or(excused);
                        }),
            Cel.TRUE);
  }

  private static Cel appArmorAnnotations(Subject subject) {
    Place annotations = at(subject.holder, "metadata.annotations");
    Origin origin = annotations.field(APP_ARMOR + "app").origin();
    UnaryOperator<Cel> isAllowed =
        key -> {
          Value profile =
              Value.of(
                  Place.of(annotations.plain().index(key, false), Type.TEXT, origin, "")
                      .asNullable());
          return Wildcards.matches(key, APP_ARMOR + "*")
              .not()
              .or(
                  profile.test(
                      value ->
                          fits(value, List.of("", "runtime/default", "localhost/*"))
                              .or(
                                  subject.excuses(
                                      "metadata.annotations[" + APP_ARMOR + "*]", value)),
                      Cel.TRUE));
        };
    return annotations
        .isSet()
        .not()
        .or(subject.draft.locals().all(annotations.plain(), "key", isAllowed));
  }
}
