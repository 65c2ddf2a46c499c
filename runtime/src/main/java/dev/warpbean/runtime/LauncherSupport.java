package dev.warpbean.runtime;

import static dev.warpbean.runtime.AbstractArray.coreOf;
import static dev.warpbean.runtime.DeviceArray.withCores;
import static java.util.Objects.requireNonNull;

import dev.warpbean.device.Span;
import dev.warpbean.device.Team;
import dev.warpbean.internal.JvmTeam;
import dev.warpbean.internal.Lane;
import dev.warpbean.runtime.internal.data.NarrowFloats;
import dev.warpbean.runtime.internal.data.ObjectCodec;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.RecordType;
import dev.warpbean.runtime.internal.launch.KernelCore;
import dev.warpbean.runtime.internal.launch.LaunchRequest;
import dev.warpbean.runtime.internal.launch.PendingLaunch;
import dev.warpbean.runtime.internal.launch.PerThread;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import dev.warpbean.runtime.internal.patterns.Patterns;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.StreamCore;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that generated launchers call, and nothing else should. It only ever grows, so that a jar
 * keeps working on a newer runtime.
 */
public final class LauncherSupport {
  private static final PerThread<Call> CALLS = new PerThread<>(Call::new);

  private final Stream stream;
  private final KernelCore[] kernels;

  private final Patterns patterns;

  private LauncherSupport(Stream stream, KernelCore[] kernels, RecordCodec<?>[] codecs) {
    this.stream = stream;
    this.kernels = kernels;
    RecordType<?>[] records = new RecordType<?>[codecs.length];
    for (int i = 0; i < records.length; i++) {
      records[i] = codecs[i].type;
    }
    this.patterns = new Patterns(stream.core, kernels, records);
  }

  /** Runs the Java methods of one class's kernels. */
  @FunctionalInterface
  public interface JvmKernels {
    /**
     * Calls kernel number {@code kernel} once for each of {@code threads}. A map instead fills the
     * array that is its first argument from the others, and a reduction combines pairs in one.
     */
    void run(int kernel, Object[] arguments, Threads threads) throws Throwable;
  }

  /** A run of GPU threads along x. A loop over it makes no call that the JIT cannot see through. */
  public interface Threads {

    /** The run's first x. */
    int first();

    /** The x after the run's last. Ask each time: a kernel that waits cuts its run short. */
    int end();

    /** Makes the intrinsics answer for this x. */
    void enter(int x);
  }

  /** Writes a value's components at an offset. */
  @FunctionalInterface
  public interface Encoder<R> {
    /** Writes {@code value}. */
    void encode(ByteBuffer buffer, int at, @Nullable R value);
  }

  /** Reads a value's components from an offset. */
  @FunctionalInterface
  public interface Decoder<R> {
    /** Reads one value. */
    @Nullable R decode(ByteBuffer buffer, int at);
  }

  /** A class's field, and its offset. Its name has a {@code $} for each field that it hides. */
  public static final class Field {
    private final ObjectCodec.Part part;

    /** One that holds a primitive, or its box. */
    public Field(String name, int offset, Class<?> primitive) {
      this.part = new ObjectCodec.Part(name, offset, PrimitiveType.ofLayout(primitive.getName()));
    }

    /** One that holds any other value. */
    public Field(String name, int offset, RecordCodec<?> codec) {
      this.part = new ObjectCodec.Part(name, offset, codec.type);
    }
  }

  /** The kernels of one class, on no device yet. */
  public static final class Kernels {
    private final LauncherDescriptor descriptor;

    private Kernels(LauncherDescriptor descriptor) {
      this.descriptor = descriptor;
    }

    /** Loads them on the stream's device, if that has not been done. */
    public LauncherSupport on(Stream stream, RecordCodec<?>... codecs) {
      return new LauncherSupport(stream, stream.device().kernels.load(descriptor), codecs);
    }
  }

  /**
   * Describes a class's kernels.
   *
   * @param launcher the launcher's own lookup, for its resources and its exception classes
   * @param resource the path of the manifest and the fatbin, without their endings
   * @param signature the hash of the kernels' signatures, which the manifest must match
   */
  public static Kernels kernels(
      MethodHandles.Lookup launcher,
      Class<?> owner,
      String resource,
      String signature,
      JvmKernels jvm) {
    return new Kernels(
        new LauncherDescriptor(
            launcher, owner, resource, signature, new LauncherAdapters.Methods(jvm)));
  }

  /** Describes a record, an enum or a sealed type whose class is {@code type}. */
  @SuppressWarnings("unchecked") // It was found by its class.
  public static <R> RecordCodec<R> codec(
      Class<? super R> type, String layout, int bytes, Encoder<R> encoder, Decoder<R> decoder) {
    return new RecordCodec<>(
        NarrowFloats.of(type)
            .map(narrow -> (RecordType<R>) narrow.type)
            .orElseGet(
                () ->
                    new RecordType<>(
                        type,
                        layout,
                        bytes,
                        new LauncherAdapters.Codec<>(encoder, decoder),
                        null)));
  }

  /**
   * Describes a class whose objects cross by their fields.
   *
   * @param launcher the launcher's own lookup, through which the fields are opened
   */
  public static <R> RecordCodec<R> codec(
      MethodHandles.Lookup launcher,
      Class<? super R> type,
      String layout,
      int bytes,
      Field... fields) {
    ObjectCodec<R> codec =
        new ObjectCodec<>(launcher, type, Arrays.stream(fields).map(field -> field.part).toList());
    return new RecordCodec<>(new RecordType<>(type, layout, bytes, codec, null));
  }

  /** Writes an object that is part of another value. */
  public static <R> void encode(RecordCodec<R> codec, ByteBuffer buffer, int at, R value) {
    codec.type.codec().encode(buffer, at, value);
  }

  /** Reads an object that is part of another value. */
  public static <R> @Nullable R decode(RecordCodec<R> codec, ByteBuffer buffer, int at) {
    return codec.type.codec().decode(buffer, at);
  }

  /** What kernel number {@code kernel} needs on this device. */
  public KernelInfo info(int kernel) {
    return stream.device().infoOf(kernels[kernel]);
  }

  /** Begins a launch. Each thread reuses one call, so launching makes no garbage. */
  public Call call(int kernel, Launch launch) {
    return CALLS.get().begin(stream.core, kernels[kernel], Launch.requestOf(launch));
  }

  /** Begins the launch of a team kernel. */
  public Call call(int kernel, League league) {
    LaunchRequest launch =
        requireNonNull(league, "The league is null.").request.asLaunch(kernels[kernel]);
    return CALLS.get().begin(stream.core, kernels[kernel], launch);
  }

  /** Queues a map. Here and below, where {@code result} is null the method makes the array. */
  public DeviceArray<?> map(
      int kernel, @Nullable DeviceArray<?> result, @Nullable Object... arguments) {
    return handle(result, patterns.map(kernel, coreOf(result), withCores(arguments)));
  }

  /** Reduces all elements, and waits for the value. */
  public @Nullable Object reduce(
      int kernel, @Nullable Object identity, @Nullable Object... arguments) {
    return patterns.reduce(kernel, identity, withCores(arguments));
  }

  /** Queues the reduction of all elements into an array of one. */
  public void reduceInto(
      int kernel, DeviceArray<?> result, @Nullable Object identity, @Nullable Object... arguments) {
    patterns.reduceInto(kernel, coreOf(result), identity, withCores(arguments));
  }

  /** Queues a reduction along one dimension. */
  public DeviceArray<?> reduceAlong(
      int kernel,
      @Nullable DeviceArray<?> result,
      int axis,
      @Nullable Object identity,
      @Nullable Object... arguments) {
    return handle(
        result, patterns.reduceAlong(kernel, coreOf(result), axis, identity, withCores(arguments)));
  }

  /** Queues a grouped reduction. */
  public DeviceArray<?> reduceByGroup(
      int kernel,
      @Nullable DeviceArray<?> result,
      int groupCount,
      @Nullable DeviceInts groups,
      @Nullable Object identity,
      @Nullable Object... arguments) {
    return handle(
        result,
        patterns.reduceByGroup(
            kernel, coreOf(result), groupCount, coreOf(groups), identity, withCores(arguments)));
  }

  /** Queues a scan. */
  public DeviceArray<?> scan(
      int kernel,
      @Nullable DeviceArray<?> result,
      boolean inclusive,
      @Nullable Object identity,
      @Nullable DeviceArray<?> values) {
    return handle(
        result, patterns.scan(kernel, coreOf(result), inclusive, identity, coreOf(values)));
  }

  private DeviceArray<?> handle(@Nullable DeviceArray<?> given, ArrayCore result) {
    return given != null ? given : DeviceArray.of(stream.device(), result);
  }

  /** On the JVM, the team of the thread that is starting. */
  public static Team team() {
    return new JvmTeam();
  }

  /**
   * On the JVM, stores what a team kernel returned in the span {@code values}, if this is the
   * team's first lane.
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The span was made for the kernel's result type.
  public static void keepTeamValue(Object values, @Nullable Object value) {
    Lane lane = Lane.current();
    if (lane.rank() == 0) {
      ((Span<Object>) values).set(lane.blockX, value);
    }
  }

  /** One launch, taking its arguments in order. */
  public static final class Call {
    private final PendingLaunch pending = new PendingLaunch();

    private Call() {}

    private Call begin(StreamCore stream, KernelCore kernel, @Nullable LaunchRequest launch) {
      pending.begin(stream, kernel, launch);
      return this;
    }

    /** Adds a boolean. */
    public Call add(boolean value) {
      return add(value ? 1L : 0L);
    }

    /** Adds a byte, char, short, int or long. */
    public Call add(long value) {
      pending.addBits(value);
      return this;
    }

    /** Adds a float. */
    public Call add(float value) {
      return add((long) Float.floatToRawIntBits(value));
    }

    /** Adds a double. */
    public Call add(double value) {
      return add(Double.doubleToRawLongBits(value));
    }

    /** Adds any other value. */
    public <R> Call add(RecordCodec<R> codec, @Nullable R value) {
      pending.addObject(codec.type, value);
      return this;
    }

    /** Adds a device array. */
    public Call add(@Nullable DeviceArray<?> array) {
      pending.addObject(null, coreOf(array));
      return this;
    }

    /** Adds a Java array of primitives, of any rank. */
    public Call addJavaArray(@Nullable Object array) {
      pending.addObject(array == null ? null : PrimitiveType.ofArray(array), array);
      return this;
    }

    /** Adds a Java array of other values, of any rank. */
    public Call addJavaArray(RecordCodec<?> codec, @Nullable Object array) {
      pending.addObject(codec.type, array);
      return this;
    }

    /** Queues a launch on device arrays. */
    public void enqueue() {
      pending.enqueue(pending);
    }

    /** Runs a launch on Java arrays to its end. */
    public void run() {
      pending.runAndWait(pending);
    }

    /** Runs a team kernel to its end, and reduces the teams' values. */
    public @Nullable Object reduce(LauncherSupport launcher, @Nullable Object identity) {
      return launcher.patterns.reduceTeams(pending, identity, null);
    }

    /** Queues a team kernel, and the reduction of the teams' values into an array of one. */
    public void reduceInto(
        LauncherSupport launcher, DeviceArray<?> result, @Nullable Object identity) {
      launcher.patterns.reduceTeams(pending, identity, coreOf(result));
    }
  }
}
