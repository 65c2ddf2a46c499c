package dev.warpbean.processor.internal.diagnostics;

import dev.warpbean.processor.internal.ir.Pos;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The catalogue of diagnostics. An id never changes its meaning; docs/errors.md lists them all. */
public enum Problem {
  PRIVATE_KERNEL(
      101,
      "The launcher cannot reach %s.",
      "Make it package-private or public, and declare kernels in a class that has a name."),
  KERNEL_RESULT(
      102,
      "A kernel cannot return %s.",
      "Make it void, and write the result to an array. For a result from each element, use @GpuMap"
          + " in its place. A team kernel may return one with @GpuKernel(reducedBy = ...)."),
  KERNEL_RECEIVER(
      103,
      "A kernel must be static, or an instance method of a record.",
      "Add static, and pass what it needs as parameters."),
  GENERIC_KERNEL(
      104,
      "A kernel cannot have type parameters, nor can the record that owns it.",
      "Move the generic code into a helper, and call it from one kernel for each type."),
  PARAMETER_TYPE(
      105,
      "A kernel cannot take %s as '%s'%s.",
      "Pass numbers, enums, records or classes with final fields, or arrays of these: a float[] for"
          + " a list of floats, and an index or a char[] for a text. docs/kernel-language.md has"
          + " all the types, under Parameters."),
  NAME_CLASH(
      106,
      "%s.",
      "Rename one of them. Overloaded kernels each need their own @GpuKernel(name = ...); a map or"
          + " a reduction can have one too."),
  BAD_BLOCK(
      107,
      "The block %s is not one that a GPU can run.",
      "Give 1 to 3 positive sizes, with at most 1024 threads in all and 64 in z."),
  BAD_NAME(
      108,
      "\"%s\" cannot name a kernel.",
      "Use ASCII letters, digits and single underscores, start with a letter, and avoid words that"
          + " C++ reserves."),
  PARAMETERS_TOO_LARGE(
      109,
      "%s %s bytes, and the limit is %s.",
      "Pass large values in an array, and split large records."),
  RECORD_CHANGES(
      110,
      "%s would change the record on its way to the device.",
      "Let it give the components as they are, and compute in another method."),
  PATTERN_SIGNATURE(111, "A %s method must %s.", "See docs/patterns.md."),
  NO_REDUCTION(
      112,
      "This class has no valid @GpuReduce named \"%s\" for the %s that this returns.",
      "Declare one in the same class; it may simply call one elsewhere."),
  TEAM_BLOCK(
      113,
      "A team kernel cannot declare a block.",
      "Give the sizes at the launch, with League.teamSize and vectorLength."),
  BAD_RESIDENT_BLOCKS(
      114,
      "No GPU can be asked to hold %s of this kernel's blocks on a multiprocessor.",
      "Declare the block too, and ask for 1 to 32 blocks with at most 2048 threads in all."),

  BAD_CALL_DEPTH(
      115, "The callDepth %s is not one that a GPU's stack can hold.", "Give 1 to %2$s."),

  ALLOCATION(
      201,
      "%s cannot run on the GPU: it allocates on the heap.",
      "Use a record, a class that is not opaque, or an array of a size that the build knows."),
  STRING(
      202,
      "%s cannot run on the GPU, which cannot compute strings.",
      "A string constant has length, charAt and equals. Text that is joined or formatted can only"
          + " go to a print or an exception."),

  TRY(
      203,
      "try cannot run on the GPU: an exception always ends the launch.",
      "Test the condition first, or catch KernelException on the host."),
  SYNCHRONIZED(
      204,
      "synchronized cannot run on the GPU, which has no monitors.",
      "Use Atomics, or Block.sync()."),
  MUTABLE_STATIC(
      205,
      "%s is %s that can change, and the GPU cannot see the heap.",
      "%3$s, or pass it as a parameter."),

  NO_SOURCE(
      208,
      "%s cannot run on the GPU: there is no device code for it.",
      "Write it in Java, or bind it with @CudaCode."),

  UNSUPPORTED_TYPE(
      209,
      "The GPU has no values of type %s.",
      "Use primitives, string constants, lambdas, enums, records, classes, sealed types, and arrays"
          + " of up to 3 dimensions. A static table holds only plain values."),
  IDENTITY(
      211,
      "%s needs the identity of %s, which the GPU does not keep.",
      "Compare the values or the fields, or pass a flag. Only enums, and objects of a class that"
          + " this thread makes or changes, have an identity."),
  ARRAY_SIZE(212, "The size of this array must be %s.", "%2$s"),

  CLOSED_FIELD(
      213,
      "%1$s cannot be copied to the GPU, because its module keeps it closed.",
      "Add \"opens %2$s;\" to that module, or pass the value as a parameter."),
  TABLE_WRITE(
      214,
      "This may write the static table %s, but the GPU has a read-only copy.",
      "Pass an array as a parameter."),
  ESCAPING_ARRAY(
      215,
      "This local array would outlive %s, and the GPU has no heap.",
      "Make it further out and pass it in, or use a record."),

  ROW_ASSIGNMENT(
      216,
      "A row cannot be replaced, or given a length of its own: arrays on the GPU are rectangular.",
      "Copy the elements in a loop."),
  UNSUPPORTED(217, "%s cannot run on the GPU.", "See docs/kernel-language.md for what can."),
  THROW(
      218,
      "This exception cannot be made on the GPU.",
      "Throw one of a top-level or static class."),
  TOO_COMPLEX(219, "%s is past the limit of %s.", "Split it into smaller parts."),
  JDK_METHOD(
      220,
      "%s cannot run on the GPU: it needs the JVM itself.",
      "Write it as a loop or a helper of your own, or compute it on the host and pass it in."),

  ESCAPING_OBJECT(
      221,
      "This object of %s would outlive %s, and the GPU has no heap.",
      "Make it further out and pass it in. Or let nothing change it or compare it with ==, and it"
          + " is copied instead."),

  LOCAL_TOO_LARGE(
      222,
      "The local arrays that one thread has at once take %s bytes, and CUDA allows %s.",
      "Make them smaller, or pass a device array with a row for each thread."),
  CHAIN(
      223,
      "Values of %s may form a chain here whose length the build cannot bound, and there is no"
          + " heap.",
      "Keep them in an array of a size that the build knows, and link them by index."),
  COPIED_OBJECT(
      224,
      "This changes a %s that is only a copy: %s.",
      "Either change the objects of an array in place, or store finished new ones in it."),

  UNKNOWN_CONSTANT(
      225,
      "The constant %s cannot go to the GPU: it cannot be copied from the JVM, and the build cannot"
          + " work out its value.",
      "Pass what the kernel needs of it as a parameter."),
  NATIVE_STRICT_MATH(
      226,
      "%s cannot run on the GPU: it is native in JDK %s, which runs this build.",
      "Build with JDK 21 or later, where it is written in Java. The program can still run on JDK"
          + " 17."),
  COLLECTION(
      227,
      "%s cannot run on the GPU: Java's collections and streams need a heap.",
      "Write a loop over an array. For a list, keep a count and an array whose @MaxLength is the"
          + " most that it will hold."),
  SHARED_TOO_LARGE(
      301,
      "The kernel's shared arrays take %s bytes, and the limit is 49152.",
      "Make them smaller, or use Shared.dynamicFloats() or its kin with Launch.sharedBytes."),
  DYNAMIC_SHARED_TYPES(
      302,
      "The launch-sized shared array is used as both %s and %s.",
      "Use one element type in each kernel."),
  CHILD_ARRAY(
      303,
      "A child grid cannot be given %s, which it cannot reach.",
      "Copy the values to a device array, or capture them one by one."),
  CHILD_GRID_SYNC(
      304,
      "Grid.sync() cannot be used by a child grid, nor by a kernel that launches one.",
      "Launch what comes next on ChildStream.tail()."),
  LOCAL_ATOMIC(
      305,
      "The GPU has no atomics on a local array.",
      "Only one thread sees it, so plain operators will do."),
  THREADS_IN_PATTERN(
      306,
      "%s cannot be used in a map or a reduction, which has no threads of its own.",
      "Take the element's place as a @GpuMap.Index parameter, or write a kernel."),
  NOT_IN_TEAM(
      307,
      "%s cannot be used in a team kernel.",
      "Use team.scratch() for memory, and a plain kernel for grid barriers and child launches."),
  TEAM_NESTING(
      308,
      "%s cannot be used here: only some of the team run this lambda, and it needs the others too.",
      "Move it out of the lambda. Only ranges of lanes, oncePerThread and broadcastToLanes nest,"
          + " and only in a range of threads."),
  COLLECTIVE_VALUE(
      309,
      "%s cannot pass %s between threads.",
      "Pass primitives, enums, or records of these, such as an index into the array. An object can"
          + " go if the kernel neither changes those of its class nor uses == on them."),
  TILE_OUTSIDE(310, "%s cannot use a tile.", "%2$s"),
  NOT_IN_TILES(311, "%s cannot be used in %s.", "%3$s"),
  TILE_SHAPE(312, "%s.", "%2$s"),
  TILE_ELEMENT(313, "%s needs %s, but has %s.", "%4$s"),
  TILE_ARRAY(
      314,
      "A tile cannot be loaded from or stored to an array with %s.",
      "Use an array that is a parameter of the kernel."),
  TILES_TOO_LARGE(315, "%s.", "%2$s"),
  BAD_BINDING(401, "The @CudaCode of %s is wrong: %s.", "See CudaCode's Javadoc."),
  BAD_EXPORT(
      402,
      "The exported device code of %s %s.",
      "Rebuild that library, or use a Warpbean as new as the one that built it."),
  NOT_JAVAC(
      403,
      "This compiler shows no method bodies, so only launchers were generated.",
      "Build with javac before running the kernels."),
  CANNOT_WRITE(
      404,
      "Cannot write %s: %s.",
      "Check the output folder, and that the processor is on the path only once."),
  NO_RUNTIME(
      405,
      "The launcher needs Warpbean's runtime, which this compilation cannot see.",
      "Depend on dev.warpbean:warpbean-runtime, and in a module add: requires"
          + " dev.warpbean.runtime;"),
  UNDECLARED_BLOCK(
      406,
      "%s would be much faster with a declared block: its loops index arrays of fixed size by"
          + " ThreadIdx, which could be up to 1023.",
      "Give the block that it is launched with, as in @GpuKernel(block = {32, 8})."),
  OLD_ANNOTATIONS(
      407,
      "%s needs a newer warpbean-annotations than the one on the class path.",
      "Use one version of Warpbean throughout, and at least the one that your libraries were built"
          + " with."),
  FROM_INITIALISER(
      408,
      "Kernels in other modules cannot read %1$s from the JVM, so they work it out from its"
          + " initialiser.",
      "Add \"opens %2$s;\" to this module, and they get the JVM's own value."),
  BAD_CLASS_FILE(409, "The class file of %s %s.", "%3$s"),
  NO_NVCC_TASK(
      410,
      "This Gradle build has no task that runs nvcc, so these kernels will run only on the JVM.",
      "Add the task to the build script, with all the lines that Warpbean's docs/gradle.md gives."),
  INTERNAL(
      499,
      "Warpbean failed on this code: %s",
      "This is a bug in Warpbean. Please report it with the code.");

  private final int number;
  private final String statement;
  private final String remedy;

  Problem(int number, String statement, String remedy) {
    this.number = number;
    this.statement = statement;
    this.remedy = remedy;
  }

  public String id() {
    return "WB0" + number;
  }

  /** What is wrong, then the way to it from a kernel if there is one, then what to do. */
  public String message(List<String> details, String route) {
    return message(details, route, remedy);
  }

  /** For a place in a library, where most remedies are not the user's to apply. */
  String messageForLibrary(List<String> details, String route) {
    return message(
        details,
        route,
        switch (this) {
          case ARRAY_SIZE ->
              "Give the library arrays and sizes that the build knows, or has a limit for, as from"
                  + " @MaxLength or Math.min.";
          case TRY,
              SYNCHRONIZED,
              MUTABLE_STATIC,
              ALLOCATION,
              STRING,
              NO_SOURCE,
              JDK_METHOD,
              IDENTITY,
              ROW_ASSIGNMENT,
              TABLE_WRITE,
              THROW,
              CHAIN,
              UNKNOWN_CONSTANT ->
              "That is in a library. Call another of its methods, or compute this on the host and"
                  + " pass it in.";
          default -> remedy;
        });
  }

  private String message(List<String> details, String route, String remedy) {
    return "["
        + id()
        + "] "
        + String.format(Locale.ROOT, statement, details.toArray())
        + (route.isEmpty() ? "" : "\n  " + route)
        + "\n  "
        + String.format(Locale.ROOT, remedy, details.toArray());
  }

  public Refusal at(Pos pos, Object... details) {
    return new Refusal(this, pos, strings(details));
  }

  static List<String> strings(Object... details) {
    return Arrays.stream(details).map(String::valueOf).toList();
  }
}
