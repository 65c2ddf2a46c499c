package dev.warpbean.differential;

import dev.warpbean.Tools;
import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.cuda.Site;
import dev.warpbean.runtime.internal.cuda.StaticImage;
import dev.warpbean.runtime.internal.manifest.Entries;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;

/** Builds a batch's generated C++ for the host, with UBSan, and runs it. */
final class HostRun {
  private HostRun() {}

  /** The outcomes, as {@link DeviceRun} spells them. Undefined behaviour fails the test. */
  static List<String> of(Batch batch)
      throws IOException, InterruptedException, ReflectiveOperationException {
    Properties manifest = batch.manifest();
    Tools.copyResources(batch.generated(""), "differential/host.cpp", "cuda-on-host.h");
    MethodHandles.Lookup lookup =
        (MethodHandles.Lookup)
            batch.loader().loadClass("Subjects").getMethod("lookup").invoke(null);
    HostVersions versions = new HostVersions(manifest);
    Files.writeString(batch.generated("statics.h"), copyingStatics(manifest, lookup));
    StringBuilder input = new StringBuilder();
    List<Subject> ofRun = new ArrayList<>();
    for (int i = 0; i < batch.subjects().size(); i++) {

      Subject subject = batch.subjects().get(i);
      for (Input each : subject.inputs()) {
        input
            .append(versions.choose(i, each))
            .append(subject.waiter().isEmpty() ? " 0 " : " 1 ")
            .append(each.line())
            .append('\n');
        ofRun.add(subject);
      }
    }
    Files.writeString(batch.generated("input"), input);
    Files.writeString(batch.generated("versions.h"), versions.table());
    run(
        batch,
        "g++",
        "-std=c++17",
        "-w",
        "-fsanitize=undefined,float-cast-overflow",
        "-fno-sanitize=null,pointer-overflow",
        "-fno-sanitize-recover=all",
        "host.cpp",
        "-o",
        "host");
    Iterator<Subject> subjects = ofRun.iterator();
    return run(batch, batch.generated("host").toString())
        .lines()
        .map(line -> outcome(line, subjects.next(), manifest, lookup))
        .toList();
  }

  private static String outcome(
      String line, Subject subject, Properties manifest, MethodHandles.Lookup lookup) {
    if (!DeviceRun.isFault(line)) {
      return line;
    }
    long[] words = Arrays.stream(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    Throwable thrown =
        new Site(lookup, entries(manifest), (int) words[0])
            .exception(Arrays.copyOfRange(words, 2, words.length));
    return DeviceRun.fault(thrown) + subject.lateness(words[1]);
  }

  private static Entries entries(Properties manifest) {
    return new Entries(manifest, "", () -> new DeviceException("damaged"));
  }

  /**
   * C++ that fills the static fields' variables with the bytes that the runtime makes for a GPU.
   */
  private static String copyingStatics(Properties manifest, MethodHandles.Lookup lookup) {

    StringBuilder code = new StringBuilder();
    long address = 1L << 40;
    for (Entries field : entries(manifest).list("static")) {
      StaticImage image = new StaticImage(field, lookup);
      address += 1 << 24;
      code.append(
          "define(%s, place(%d, \"%s\", %d));%n"
              .formatted(
                  field.text("symbol"),
                  address,
                  HexFormat.of().withPrefix("\\x").formatHex(image.at(address).array()),
                  image.size()));
      if (field.has("copy")) {
        code.append(
            "define(%s, (char*) %d);%n"
                .formatted(field.text("copy"), address + image.firstElement()));
      }
    }
    return code.toString();
  }

  private static String run(Batch batch, String... command)
      throws IOException, InterruptedException {
    return Tools.run(
        new ProcessBuilder(command)
            .directory(batch.generated("").toFile())
            .redirectInput(batch.generated("input").toFile()));
  }
}
