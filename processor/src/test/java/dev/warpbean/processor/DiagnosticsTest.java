package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.processor.internal.diagnostics.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each line that ends in {@code // PROBLEM} must get that diagnostic, and no other line any. */
class DiagnosticsTest {
  private static final Pattern EXPECTATION = Pattern.compile("// ([A-Z_]+)");

  private static final String DECLARATIONS =
      """
      @GpuKernel private static void hidden() {} // PRIVATE_KERNEL
      private record Secret(int x) {}
      @GpuKernel static void leaks(Secret[] secrets) {} // PRIVATE_KERNEL
      @GpuKernel static int returns() { return 1; } // KERNEL_RESULT
      @GpuKernel void instance() {} // KERNEL_RECEIVER
      @GpuKernel static <T> void generic(T[] values) {} // GENERIC_KERNEL
      @GpuKernel static void text(String s) {} // PARAMETER_TYPE
      @GpuKernel static void boxes(Float[] values) {} // PARAMETER_TYPE
      @GpuKernel static void fourDimensions(int[][][][] values) {} // PARAMETER_TYPE
      @GpuKernel static void function(Runnable body) {} // PARAMETER_TYPE
      @GpuKernel static void wildcard(Span<? extends Float> values) {} // PARAMETER_TYPE
      record Holder(int[] values) {}
      @GpuKernel static void holder(Holder[] holders) {} // PARAMETER_TYPE
      record Node(Node next) {}
      @GpuKernel static void list(Node node) {} // PARAMETER_TYPE
      @GpuKernel static void twin(int a) {}
      @GpuKernel static void twin(long a) {} // NAME_CLASH
      @GpuKernel(name = "flat") static void rank(int[] a) {}
      @GpuKernel(name = "square") static void rank(int[][] a) {} // NAME_CLASH
      @GpuKernel(block = {64, 32}) static void wide() {} // BAD_BLOCK
      @GpuKernel(block = 0) static void empty() {} // BAD_BLOCK
      @GpuKernel(blocksPerMultiprocessor = 2) static void anyBlock() {} // BAD_RESIDENT_BLOCKS
      @GpuKernel(block = 1024, blocksPerMultiprocessor = 3) static void full() {} // BAD_RESIDENT_BLOCKS
      @GpuKernel(name = "a\\"; b") static void quoted() {} // BAD_NAME
      @GpuKernel(name = "template") static void keyword() {} // BAD_NAME
      record Eight<T>(T a, T b, T c, T d, T e, T f, T g, T h) {}
      @GpuKernel static void huge(Eight<Eight<Eight<Long>>> value) {} // PARAMETERS_TOO_LARGE
      record Doubling(int x) { public int x() { return 2 * x; } }
      @GpuKernel static void accessor(Doubling[] values) {} // RECORD_CHANGES
      record Scaling(int by, int[] cells) { Scaling { by *= 10; }
        @GpuKernel void run() {} // RECORD_CHANGES
      }
      record Validating(int by, int[] cells) { Validating { assert by > 0; } @GpuKernel void run() {} }
      private static class Hidden { @GpuKernel static void inside() {} } // PRIVATE_KERNEL
      @GpuKernel static void bodiesAreStillRead() { new StringBuilder(); } // STRING
      """;

  private static final String LANGUAGE =
      """
      static int counter;
      static final int[] TABLE = {1, 2};
      static class Nameless {}
      static native int foreign();
      static final int[] SQUARES = {0, 0};
      static { SQUARES[1] = 1; }
      static final int[] SORTED = {1, 0};
      static { java.util.Arrays.sort(SORTED); }
      static <T> void copyFirst(T[] items) { items[1] = items[0]; } // ROW_ASSIGNMENT
      enum Counted { ONE(5); final int a, b; Counted(int x) { a = x++; b = x; } }
      @GpuKernel static void subtle(int[][] rows) { copyFirst(rows); rows[SQUARES[1]][SORTED[0]] = Counted.ONE.b; }
      static void clear(int[] array) { array[0] = 0; }
      @GpuKernel static void k(int n, int[] a, int[][] rows) {
        new java.util.BitSet(n).set(1); // ARRAY_SIZE
        int[] copy = a.clone(); // ARRAY_SIZE
        int[][] shallow = rows.clone(); // UNSUPPORTED
        a[0] = ("n is " + n).length(); // STRING
        a[0] = String.valueOf(n).length(); // STRING
        System.out.println(new Nameless()); // STRING
        try { // TRY
          a[0] = counter; // MUTABLE_STATIC
        } catch (RuntimeException e) { a[0] = 0; }
        synchronized (a) { a[0] = 1; } // SYNCHRONIZED
        counter++; // MUTABLE_STATIC
        a[0] = (int) System.nanoTime(); // JDK_METHOD
        a[0] = foreign(); // NO_SOURCE
        a[0] = (int) Math.random(); // MUTABLE_STATIC
        int[][][][] four; // UNSUPPORTED_TYPE
        Integer boxed = n;
        if (boxed == Integer.valueOf(n)) a[0] = 1; // IDENTITY
        if (a != rows[0]) a[0] = 1; // IDENTITY
        int[] sized = new int[n]; // ARRAY_SIZE
        int[] squared = new int[Math.min(n, 2) * Math.min(n, 2)]; // ARRAY_SIZE
        float[] negative = Shared.floats(-1); // ARRAY_SIZE
        rows[0] = a; // ROW_ASSIGNMENT
        int[][] ragged = {{1}, {2, 3}}; // ROW_ASSIGNMENT
        Object o = n;
        if (o instanceof int[]) a[0] = 1; // UNSUPPORTED
        if (n < 0) throw new IllegalStateException("outer") {}; // THROW
        long[] enormous = new long[1 << 20]; // TOO_COMPLEX
        clear(n > 0 ? a : TABLE); // TABLE_WRITE
        Atomics.add(TABLE, 0, 1); // TABLE_WRITE
      }
      @GpuKernel static void tables(int[] a) { a[0] = Tables.FILLED_LATER[0] + Tables.COMPUTED[0];
        Tables.COMPUTED[0] = 1; } // TABLE_WRITE
      static class Tables {
        static final int[] FILLED_LATER = new int[4];
        static final int[] COMPUTED = {Integer.bitCount(3)};
      }
      """;

  private static final String THREADS =
      """
      static float[] tile() { return Shared.floats(8192); } // SHARED_TOO_LARGE
      @GpuKernel static void tooMuch() { Shared.ints(8192)[0] = (int) tile()[0]; }
      @GpuKernel static void twoTypes() {
        Shared.dynamicInts()[0] = 1;
        Shared.dynamicFloats()[0] = 1; // DYNAMIC_SHARED_TYPES
      }
      static void handOn(int[] array) { ChildLaunch.grid(1).run(() -> array[0] = 1); }
      @GpuKernel static void parent(int[] global) {
        int[] shared = Shared.ints(4);
        ChildLaunch.grid(1).run(() -> shared[0] = 1); // CHILD_ARRAY
        handOn(new int[4]); // CHILD_ARRAY
        handOn(global);
      }
      static void count(int[] cells) { Atomics.add(cells, 0, 1); }
      @GpuKernel static void atomics() {
        count(Shared.ints(1));
        count(new int[1]); // LOCAL_ATOMIC
      }
      @GpuKernel static void syncs() {
        ChildLaunch.grid(1).run(() -> Grid.sync()); // CHILD_GRID_SYNC
      }
      @CudaCode("f($1)") static int missingArgument(int x) { return x; }
      @CudaCode("$0[$0]") static int notAnArray(int x) { return x; }
      @CudaCode(value = "1", include = "a\\"\\n#error") static int badHeader() { return 1; }
      @CudaCode("*$0[$1..].data") static int runOfRows(int[][] a, int i) { return 1; }
      @GpuKernel static void bindings() {
        missingArgument(1); // BAD_BINDING
        notAnArray(1); // BAD_BINDING
        runOfRows(new int[1][1], 0); // BAD_BINDING
        badHeader(); // BAD_BINDING
      }
      @GpuFunction static <T> int generic(T t) { return t.toString().indexOf(1); } // STRING
      """;

  private static final String PATTERNS =
      """
      @GpuReduce static float add(float a, float b) { return a + b; }
      @GpuReduce static int add(int a, int b) { return a + b; }
      @GpuReduce static float mixed(float a, double b) { return a; } // PATTERN_SIGNATURE
      @GpuReduce static float lone(float a) { return a; } // PATTERN_SIGNATURE
      @GpuReduce static Float boxes(Float a, Float b) { return a; } // PATTERN_SIGNATURE
      record Eight<T>(T a, T b, T c, T d, T e, T f, T g, T h) {}
      record Two<T>(T a, T b) {}
      @GpuReduce static Two<Eight<Eight<Long>>> big(Two<Eight<Eight<Long>>> a, Two<Eight<Eight<Long>>> b) { return a; } // PARAMETERS_TOO_LARGE
      @GpuMap static int wide(Two<Two<Eight<Eight<Long>>>> a, Two<Two<Eight<Eight<Long>>>> b) { return 1; } // PARAMETERS_TOO_LARGE
      @GpuMap float instance(float x) { return x; } // PATTERN_SIGNATURE
      @GpuMap static void nothing(float x) {} // PATTERN_SIGNATURE
      @GpuMap static float[] array(float[] x) { return x; } // PATTERN_SIGNATURE
      @GpuMap static <T> int generic(T x) { return 1; } // PATTERN_SIGNATURE
      @GpuMap(name = "a b") static int named(int x) { return x; } // PATTERN_SIGNATURE
      @GpuMap static int narrow(@GpuMap.Index int i) { return i; } // PATTERN_SIGNATURE
      @GpuMap private static int hidden(int x) { return x; } // PRIVATE_KERNEL
      @GpuMap static int text(String s) { return 1; } // PARAMETER_TYPE
      @GpuMap(reducedBy = "add") static double square(double x) { return x * x; } // NO_REDUCTION
      @GpuMap @GpuReduce static long max(long a, long b) { return a; } // NAME_CLASH
      @GpuMap static float addAlong(float x) { return x; } // NAME_CLASH
      @GpuMap static int addByGroup(int x) { return x; }
      @GpuReduce(grouped = true) static int or(int a, int b) { return a | b; }
      @GpuMap static int orByGroup(int x) { return x; } // NAME_CLASH
      @GpuMap static int first(int x) { return x; }
      @GpuMap static int firstInto(int x, int y) { return x; } // NAME_CLASH
      @GpuMap static int first(int[] all) { return all[0]; } // NAME_CLASH
      @GpuMap static int where(int x) { return x + GlobalIdx.x(); } // THREADS_IN_PATTERN
      static void pause() { Block.sync(); } // THREADS_IN_PATTERN
      @GpuReduce static short waits(short a, short b) { pause(); return a; }
      @GpuMap static int shares(int x) { return Shared.ints(4)[x]; } // THREADS_IN_PATTERN
      @GpuMap(reducedBy = "add") static int allocates(int x) { new StringBuilder(); return x; } // STRING
      """;

  private static final String TEAMS =
      """
      @GpuReduce static int add(int a, int b) { return a + b; }
      @GpuKernel static int unreduced(Team team) { return 1; } // KERNEL_RESULT
      @GpuKernel(reducedBy = "add") static int noTeam() { return 1; } // KERNEL_RESULT
      @GpuKernel(reducedBy = "add") static long otherType(Team team) { return 1; } // NO_REDUCTION
      @GpuKernel(reducedBy = "add") static void noValue(Team team) {} // NO_REDUCTION
      @GpuKernel(block = 64) static void sized(Team team) {} // TEAM_BLOCK
      @GpuKernel static void second(int n, Team team) {} // PARAMETER_TYPE
      @GpuKernel static void k(Team team, int[] a) {
        Shared.dynamicInts()[0] = 1; // NOT_IN_TEAM
        team.threads(0, 9).forEach(i -> team.lanes(0, 9).forEach(j -> a[j] = i));
        team.threads(0, 9).forEach(i -> team.oncePerThread(() -> a[i] = team.rank()));
        team.threads(0, 9).forEach(i -> team.sync()); // TEAM_NESTING
        team.threads(0, 9).forEach(i -> team.threads(0, 9).forEach(j -> {})); // TEAM_NESTING
        team.lanes(0, 9).forEach(i -> team.lanes(0, 9).forEach(j -> {})); // TEAM_NESTING
        team.oncePerTeam(() -> team.broadcastToLanes(() -> 1)); // TEAM_NESTING
        team.oncePerThread(() -> team.scratch().ints(1)); // TEAM_NESTING
        team.broadcastToLanes(() -> a); // COLLECTIVE_VALUE
        team.broadcastToTeam(() -> a); // COLLECTIVE_VALUE
      }
      """;

  private static final String BEHIND_OTHERS =
      """
      static final class Vec {
        final double x;
        Vec(double x) { this.x = x; }
        double noisy() { return x + System.nanoTime(); } // JDK_METHOD
      }
      record Hit(double t) {}
      static int counter;
      static native int foreign();
      static Hit hit(double t) { return t < 0 ? null : new Hit(t); }
      static double trace(Vec v, int depth) {
        double t = hit(v.x).t + v.noisy() + foreign(); // NO_SOURCE
        return depth == 0 ? t : trace(v, depth - 1);
      }
      @GpuMap static double f(double x) { return trace(new Vec(counter), 3); } // MUTABLE_STATIC
      static int counted() { return counter; } // MUTABLE_STATIC
      @GpuKernel static void inArguments(int[] a) {
        new StringBuilder( // STRING
            (int) System.nanoTime() // JDK_METHOD
                + counted());
        for (int x : new StringBuilder().chars().toArray()) { // STRING
          if (x > 0) continue;
          synchronized (a) {} // SYNCHRONIZED
        }
      }
      @GpuKernel static int wrongSignature(String s) { // KERNEL_RESULT // PARAMETER_TYPE
        try { return 1; } finally {} // TRY
      }
      """;

  private static final String STORAGE =
      """
      @CudaCode("int") static final class Cell {
        int value;
        @CudaCode("0") static Cell make() { return new Cell(); }
        @CudaCode("$this++;") void bump() { value++; }
        @CudaCode("$this == 0") boolean empty() { return value == 0; }
      }
      static final Cell SHARED = Cell.make();
      static Cell another(Cell given) { return given.empty() ? Cell.make() : given; }
      @GpuKernel static void objects(int n) {
        SHARED.bump(); // MUTABLE_STATIC
        Cell current = another(Cell.make());
        for (int i = 0; i < n; i++) {
          Cell previous = current;
          current = Cell.make();
          previous.bump();
        }
      }
      static int table(int i) { return (new int[65536])[i]; }
      @GpuKernel static void oneAfterAnother(int[] a) { a[0] = table(a[1]) + table(a[2]) + (new int[60000])[a[3]]; }
      @GpuKernel static void allAtOnce(int[] a) { a[0] = table(a[1]) + (new int[65536])[a[2]]; } // LOCAL_TOO_LARGE
      """;

  private static final String OBJECTS =
      """
      static final class Node { int value; Node next; }
      @GpuKernel static void list(int n) {
        Node head = null;
        for (int i = 0; i < n; i++) {
          Node node = new Node(); // CHAIN
          node.next = head;
          head = node;
        }
      }
      record Cons(int value, Cons rest) {}
      @GpuKernel static void immutableList(int n) {
        Cons head = null;
        for (int i = 0; i < n; i++) head = new Cons(i, head); // CHAIN
      }
      static IntUnaryOperator twice(IntUnaryOperator f) { return x -> f.applyAsInt(f.applyAsInt(x)); }
      @GpuKernel static void composed(int n) {
        IntUnaryOperator f = x -> x;
        for (int i = 0; i < n; i++) f = twice(f); // CHAIN
      }
      @GpuKernel static void nestedArrays(int n) {
        Object held = 1;
        for (int i = 0; i < n; i++) held = new Object[] {held}; // CHAIN
      }
      static final class Outer { int n; class Inner { int next() { return n++; } } Inner inner = new Inner(); }
      @GpuKernel static void handedDown(int n) {
        Outer last = new Outer();
        for (int i = 0; i < n; i++) {
          Outer next = new Outer(); // CHAIN
          next.inner = last.inner;
          last = next;
        }
      }
      static Node grown(int n) { Node node = new Node(); node.next = n == 0 ? null : grown(n - 1); return node; } // ESCAPING_OBJECT
      static int[] deepest(int n) { return n == 0 ? new int[2] : deepest(n - 1); } // ESCAPING_ARRAY
      @GpuKernel static void recursive(int[] a) { a[0] = grown(a[1]).value + deepest(a[1])[0]; }
      @GpuKernel static void inTeam(Team team) {
        Node own = new Node();
        team.threads(0, 9).forEach(i -> own.next = new Node()); // ESCAPING_OBJECT
      }
      @GpuKernel static void threads() {
        Node own = new Node();
        own.value++;
        ChildLaunch.grid(1).run(() -> own.value++); // CHILD_ARRAY
        Warp.shuffleXor(own, 1); // COLLECTIVE_VALUE
        Warp.reduce(own, (a, b) -> a); // COLLECTIVE_VALUE
        Node[] shared = Shared.records(4); // UNSUPPORTED_TYPE
        shared[0] = own;
      }
      static final Node ROOT = new Node();
      record Point(int x) {}
      @GpuKernel static void identity(int[] a) {
        a[0] = ROOT.value; // MUTABLE_STATIC
        a[0] = new Node().hashCode(); // IDENTITY
        if (new Point(1) == new Point(a[1])) a[0] = 1; // IDENTITY
      }
      static final class Body { float x; }
      @GpuKernel static void swapsAndMoves(Body[] bodies) {
        bodies[0] = bodies[1];
        bodies[0].x++; // COPIED_OBJECT
      }
      @GpuKernel static void changesWhatItStored(Body[] bodies) {
        Body made = new Body();
        made.x = 1;
        bodies[0] = made;
        made.x = 2; // COPIED_OBJECT
      }
      static int[] tile(int size) { return Shared.ints(size); } // ARRAY_SIZE
      @GpuKernel static void twoSizes() { tile(4)[0] = tile(8)[0]; }
      @GpuKernel(callDepth = 0) static void shallow() {} // BAD_CALL_DEPTH
      """;

  @Test
  void oneBuildReportsEveryProblemAtItsLine() {
    for (String members :
        List.of(
            DECLARATIONS, LANGUAGE, THREADS, PATTERNS, TEAMS, BEHIND_OTHERS, STORAGE, OBJECTS)) {
      List<String> expected = new ArrayList<>();
      List<String> lines = members.lines().toList();
      for (String line : lines) {
        EXPECTATION
            .matcher(line)
            .results()
            .forEach(
                match -> expected.add(Problem.valueOf(match.group(1)).id() + " " + line.strip()));
      }
      List<String> reported =
          Sources.compiler().compile(Sources.demo(members)).errors().stream()
              .map(
                  error ->
                      error.getMessage(Locale.ROOT).substring(1, 7)
                          + " "
                          + lines.get((int) error.getLineNumber() - 2).strip())
              .distinct()
              .toList();
      assertThat(reported).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void aMessageNamesTheConstructTheWayThereAndTheRemedy() {
    List<String> messages =
        Sources.messages(
            Sources.compiler()
                .compile(
                    Sources.demo(
                        """
                        @GpuKernel static void saxpy(int n) { describe(n); }
                        static void describe(int n) { ping(n); "text".indexOf(n); }
                        static void ping(int n) { pong(n); }
                        static void pong(int n) { ping(new int[n].length); }
                        """)));
    assertThat(messages.stream().map(message -> message.lines().map(String::strip).toList()))
        .containsExactly(
            List.of(
                "[WB0202] String.indexOf cannot run on the GPU, which cannot compute strings.",
                "reached from kernel Demo.saxpy through Demo.describe (Demo.java:2)",
                "A string constant has length, charAt and equals. Text that is joined or formatted"
                    + " can only go to a print or an exception."),
            List.of(
                "[WB0212] The size of this array must be known at build time, or have a limit.",
                "reached from kernel Demo.saxpy through Demo.describe (Demo.java:2), Demo.ping"
                    + " (Demo.java:3), Demo.pong (Demo.java:4)",
                "Put @MaxLength(n) on the variable that it is made for, or pass a device array with"
                    + " a row for each thread."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int x = \"text\";",
        "a[0] = missing(1);",
        "Missing m = null; m.go();",
        "a[0] = helper(true);",
        "int x; a[0] = x;",
        "break;",
        "return 1;",
        "a[0] = broken();",
        "IntUnaryOperator f = (x, y) -> x;",
        "switch (a[0]) { case 1: case 1: }",
        "final int x = 1; x = 2;",
        "a.length = 2;",
        "while (true) {} a[0] = 1;",
        "new R(1, 2);",
        "for (int x : a[0]) {}",
        "l: { continue l; }",
        "switch (1) { case a[0]: }",
        "a[0] = toString().length();",
        "Object o = () -> 1;",
        "a[0] = noReturn();"
      })
  void codeWithJavaErrorsGetsOnlyJavacsMessage(String statement) {
    String broken =
        statement.contains("broken")
            ? "static int broken() { return 1.5; }"
            : statement.contains("noReturn") ? "static int noReturn() {}" : "";
    List<String> messages =
        Sources.messages(
            Sources.compiler()
                .compile(
                    Sources.demo(
                        "record R(int x) {} static int helper(int x) { return x; } "
                            + broken
                            + " @GpuKernel static void k(int[] a) { "
                            + statement
                            + " }")));
    assertThat(messages).isNotEmpty().noneMatch(message -> message.contains("[WB"));
  }

  @Test
  void anUnknownParameterTypeIsJavacsToReport() {
    assertThat(
            Sources.messages(
                Sources.compiler()
                    .compile(Sources.demo("@GpuKernel static void k(Missing[] a) {}"))))
        .singleElement()
        .asString()
        .contains("cannot find symbol");
  }

  @Test
  void codePastALimitIsRefusedOnce() {
    String chain =
        IntStream.range(0, 150)
                .mapToObj(i -> "static void f" + i + "() { f" + (i + 1) + "(); }\n")
                .collect(Collectors.joining())
            + "static void f150() {}";
    Map<String, String> limits =
        Map.of(
            "@GpuKernel static void k(int[] a) { a[0] = a[0]" + " + a[1]".repeat(300) + "; }",
            "200 levels",
            "@GpuKernel static void k(int[] a) { "
                + "if (a[0] > 0) { ".repeat(120)
                + "{ ".repeat(120)
                + "}".repeat(240)
                + " }",
            "200 levels",
            "@GpuKernel static void k() { f0(); }" + chain,
            "100 calls",
            "record Box<T>(T t) {} static <T> void grow(T t) { grow(new Box<>(t)); grow(t); }"
                + " @GpuKernel static void k() { grow(1); }",
            "Box may form a chain here");
    limits.forEach(
        (members, message) ->
            assertThat(Sources.messages(Sources.compiler().compile(Sources.demo(members))))
                .singleElement()
                .asString()
                .contains(message)
                .hasSizeLessThan(500));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          record In(int a, String label) {} record Out(float x, In in) {} @GpuKernel static void k(Out[] outs) {} | as 'outs': its component in.label is of type java.lang.String.
          record Holder(int[] values) {} @GpuKernel static void k(Span<Holder> h) {} | its component values is of type int[]
          record Node(int x, Node next) {} @GpuMap static int k(Node n) { return 1; } | its component next makes it contain itself
          @GpuKernel static void k(int n) { int[] own = new int[n]; } | a device array with a row for each thread
          @GpuKernel static void k(int n) { Shared.ints(n)[0] = 1; } | Shared.dynamicFloats()
          """)
  void aMessageFitsItsCase(String members, String expected) {
    assertThat(Sources.messages(Sources.compiler().compile(Sources.demo(members))))
        .singleElement()
        .asString()
        .contains(expected);
  }

  @Test
  void aClassNamedAsTheLauncherIsAClash() {
    List<String> messages =
        Sources.messages(
            Sources.compiler()
                .compile(
                    Sources.demo("@GpuKernel static void k() {}"),
                    Sources.file("demo.DemoKernels", "package demo; class DemoKernels {}")));
    assertThat(messages)
        .singleElement()
        .asString()
        .contains("[WB0106] The launcher of Demo is named demo.DemoKernels");
  }

  @Test
  void aMissingRuntimeIsNamed() throws Exception {
    File annotations =
        new File(
            dev.warpbean.GpuKernel.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    assertThat(
            Sources.messages(
                Sources.compiler()
                    .withClasspath(List.of(annotations))
                    .compile(Sources.demo("@GpuKernel static void k() {}"))))
        .singleElement()
        .asString()
        .contains("[WB0405]", "warpbean-runtime");
  }

  @Test
  void everyProblemIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../docs/errors.md"));
    assertThat(
            Pattern.compile("(?m)^\\| (WB[0-9]{4}) ")
                .matcher(manual)
                .results()
                .map(match -> match.group(1)))
        .containsExactlyElementsOf(Arrays.stream(Problem.values()).map(Problem::id).toList());
  }
}
