package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.manifest.Entries;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a kernel that throws or prints. The device sends its number and some values; this
 * makes the Java call that the source has there.
 */
public final class Site {
  private final MethodHandles.Lookup launcher;
  private final Entries entries;
  private final List<List<Entries>> arguments;
  private final List<Entries> frames = new ArrayList<>();

  /** For a site in a library, {@code number} also says which calls have led there. */
  public Site(MethodHandles.Lookup launcher, Entries manifest, int number) {
    int sites = manifest.has("site.count") ? manifest.number("site.count") : number;
    this.launcher = launcher;
    this.entries = manifest.under("site." + ((number - 1) % sites + 1));
    this.arguments =
        entries.list("argument").stream().map(argument -> argument.list("piece")).toList();
    frames.add(entries);
    int calls = manifest.has("call.count") ? manifest.number("call.count") + 1 : 1;
    frames.add(manifest.under("jdkCall." + (number - 1) / sites / calls));
    frames.add(manifest.under("call." + (number - 1) / sites % calls));
    frames.removeIf(frame -> !frame.has("class"));
  }

  int valueCount() {
    return entries.number("values");
  }

  /** Throws what Java's formatting does. */
  void print(long[] values) throws Throwable {
    List<@Nullable Object> given = new HostValues(launcher, values).of(arguments);
    PrintStream out = entries.text("target").equals("err") ? System.err : System.out;
    switch (entries.text("action")) {
      case "print" -> out.print(given.get(0));
      case "println" -> out.println(given.isEmpty() ? "" : given.get(0));
      default -> out.printf((String) given.get(0), given.subList(1, given.size()).toArray());
    }
  }

  public Throwable exception(long[] values) {
    HostValues host = new HostValues(launcher, values);
    Throwable exception;
    try {
      List<@Nullable Object> given = host.of(arguments);
      Object made =
          entries.text("target").isEmpty()
              ? given.get(0)
              : host.construct(entries.text("target"), entries.text("descriptor"), given);
      exception = made == null ? new NullPointerException("Cannot throw null") : (Throwable) made;
    } catch (Throwable thrownInstead) {
      // As in Java, what a constructor throws takes the place of its exception.
      exception = thrownInstead;
    }
    if (host.isIncomplete()) {
      exception.addSuppressed(
          new DeviceException(
              "The GPU could not send all that went into this exception, so its message lacks"
                  + " parts. The JVM backend gives the whole."));
    }
    return thrownHere(exception);
  }

  Throwable thrownHere(Throwable exception) {
    // A library's helper may have made it, here on the host.
    Stream<StackTraceElement> helpers =
        Arrays.stream(exception.getStackTrace())
            .takeWhile(
                frame ->
                    !frame.getClassName().startsWith("java.lang.invoke.")
                        && !frame.getClassName().startsWith(Site.class.getPackageName()));
    exception.setStackTrace(
        Stream.concat(
                entries.text("target").isEmpty() ? helpers : Stream.empty(),
                frames.stream().map(Site::frame))
            .toArray(StackTraceElement[]::new));
    return exception;
  }

  /** A class with no debug information has neither a source file nor lines. */
  private static StackTraceElement frame(Entries place) {
    String file = place.text("file");
    int line = place.number("line");
    return new StackTraceElement(
        place.text("class"),
        place.text("method"),
        file.endsWith(".class") ? null : file,
        line > 0 ? line : -1);
  }
}
