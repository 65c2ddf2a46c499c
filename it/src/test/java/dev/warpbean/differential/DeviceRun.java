package dev.warpbean.differential;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs subjects through their launcher. On the JVM backend that runs javac's own bytecode. */
final class DeviceRun implements AutoCloseable {
  private static final List<String> OWN_WORDS =
      List.of(
          NullPointerException.class.getName(),
          ClassCastException.class.getName(),
          StringIndexOutOfBoundsException.class.getName(),
          StackOverflowError.class.getName());
  private static final int[] POOL = Input.pool();

  private final Stream stream;
  private final Object launcher;
  private final DeviceLongs in;
  private final DeviceLongs out;
  private final DeviceInts pool;

  DeviceRun(Batch batch, Device device) throws ReflectiveOperationException {
    stream = device.newStream();
    launcher =
        batch
            .loader()
            .loadClass("SubjectsKernels")
            .getMethod("on", Stream.class)
            .invoke(null, stream);
    in = device.longs(Input.VALUES);
    out = device.longs(Subject.OUTPUTS);
    pool = device.ints(POOL.length);
  }

  /** Of each input of each subject, in order. */
  static List<String> outcomes(Batch batch, Device device) throws ReflectiveOperationException {
    List<String> outcomes = new ArrayList<>();
    try (DeviceRun run = new DeviceRun(batch, device)) {
      for (Subject subject : batch.subjects()) {
        for (Input input : subject.inputs()) {
          outcomes.add(run.outcome(subject, input));
        }
      }
    }
    return outcomes;
  }

  static boolean isFault(String outcome) {
    return !outcome.startsWith("[");
  }

  /** The JVM words some messages by its own version and state, so those are left out. */
  static String fault(Throwable thrown) {
    String exception = thrown.getClass().getName();
    // The JVM backend leaves out the JDK's own frames.
    int line =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> !frame.getClassName().matches("(java|jdk)\\..*"))
            .findFirst()
            .orElseThrow()
            .getLineNumber();
    return exception
        + (OWN_WORDS.contains(exception) ? "" : ": " + thrown.getMessage())
        + " at line "
        + line;
  }

  /** The outputs and a hash of the pool, or the exception and its line. */
  String outcome(Subject subject, Input input) throws ReflectiveOperationException {
    in.copyFrom(input.values().stream().mapToLong(Long::longValue).toArray());
    out.copyFrom(new long[Subject.OUTPUTS]);
    pool.copyFrom(POOL);
    List<Integer> sizes = input.sizes();
    DeviceInts a = array(0, sizes.get(0), input);
    launcher
        .getClass()
        .getMethod(
            subject.name(),
            Launch.class,
            DeviceLongs.class,
            DeviceLongs.class,
            DeviceInts.class,
            DeviceInts.class,
            DeviceInts.class,
            DeviceInts.class,
            int.class,
            int.class,
            int.class)
        .invoke(
            launcher,
            Launch.grid(Subject.BLOCKS).block(Subject.THREADS),
            in,
            out,
            a,
            input.aliased() ? a : array(1, sizes.get(1), input),
            array(3, sizes.get(3) * sizes.get(4), input).reshape(sizes.get(3), sizes.get(4)),
            array(2, sizes.get(2), input),
            input.n(),
            input.p(),
            input.who());
    try {
      return Arrays.toString(out.toArray()) + " " + Arrays.hashCode(pool.toArray());
    } catch (KernelException e) {
      return fault(e.getCause()) + subject.lateness(out.toArray()[Subject.STEPS]);
    }
  }

  private DeviceInts array(int place, int length, Input input) {
    int first = place * Input.ROOM + input.offset();
    return pool.slice(first, first + length);
  }

  @Override
  public void close() {
    List.of(in, out, pool).forEach(DeviceArray::close);
    stream.close();
  }
}
