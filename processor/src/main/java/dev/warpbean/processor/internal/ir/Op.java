package dev.warpbean.processor.internal.ir;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What an {@link Expr.Apply} does with its operands. */
public sealed interface Op {
  /** There is no default, so that each new operation has to say. */
  Set<Trait> traits();

  default boolean has(Trait trait) {
    return traits().contains(trait);
  }

  enum Unary implements Op {
    NEGATE,
    NOT,
    COMPLEMENT;

    @Override
    public Set<Trait> traits() {
      return Set.of();
    }
  }

  /** Both operands have one type, except that a shift's count is an int. */
  enum Binary implements Op {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
    AND,
    OR,
    XOR,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL;

    public boolean isShift() {
      return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
    }

    public boolean isComparison() {
      return compareTo(EQUAL) >= 0;
    }

    public boolean divides() {
      return this == DIVIDE || this == REMAINDER;
    }

    @Override
    public Set<Trait> traits() {
      return divides() ? Set.of(Trait.CAN_FAULT) : Set.of();
    }
  }

  enum Simple implements Op {
    /** Between primitives, or from an enum to its ordinal. */
    CAST,
    LENGTH,
    /** Array or span, index. */
    LOAD,
    /** Array or span, index, value. */
    STORE,
    NEW_STRUCT,
    /** The index of a union's case. */
    TAG,
    /** Array, index. A reference to an object that lies in the array itself. */
    ADDRESS,
    /** The values that the fields of an object have now, as a struct. */
    SNAPSHOT,
    /** A kernel's array parameter as a union: null, or the array. */
    OPTIONAL,
    /** False. It marks an array that is compared with null, so that a parameter can be optional. */
    NULL_TEST,
    DYNAMIC_SHARED,
    ASSERTS_ENABLED,
    /** Ends the thread if it has faulted. */
    POLL,
    /**
     * As {@link #POLL}, and now and then ends it if any thread of the launch has. Range analysis
     * gives it an operand: how much it counts towards the next look.
     */
    WATCH;

    @Override
    public Set<Trait> traits() {
      return switch (this) {
        case CAST, LENGTH, NEW_STRUCT, TAG, OPTIONAL, NULL_TEST -> Set.of();
        case ADDRESS -> Set.of(Trait.CAN_FAULT);
        case SNAPSHOT -> Set.of(Trait.READS_MEMORY);
        case LOAD -> Set.of(Trait.READS_MEMORY, Trait.CAN_FAULT);
        case STORE -> Set.of(Trait.WRITES_MEMORY, Trait.CAN_FAULT);
        case DYNAMIC_SHARED ->
            Set.of(
                Trait.MAKES_ARRAY,
                Trait.USES_THREAD,
                Trait.NEEDS_THREADS,
                Trait.NEEDS_PLAIN_LAUNCH);
        case ASSERTS_ENABLED, POLL, WATCH -> Set.of(Trait.USES_THREAD);
      };
    }
  }

  /** Integer arithmetic that is known not to wrap, and whose divisor is known to be positive. */
  record Exact(Binary op) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of();
    }
  }

  /** Makes a union from a value of one of its cases. */
  record Variant(int tag) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of();
    }
  }

  /** Reads a field of an object, through a reference. */
  record Get(int index) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.READS_MEMORY);
    }
  }

  /** Reference, value. */
  record Put(int index) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.WRITES_MEMORY);
    }
  }

  /** A struct's field, the case that a union has, or an object's field that nothing changes. */
  record Field(int index) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of();
    }
  }

  /**
   * A call of one known function.
   *
   * @param signature the parameter types as javac instantiated them; empty if not known
   */
  record Call(MethodRef target, List<Type> signature) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.CALLS);
    }
  }

  /** What it does depends on the types of its operands. Specialisation removes it. */
  sealed interface Symbolic extends Op {
    @Override
    default Set<Trait> traits() {
      throw new UnknownNodeException(this);
    }
  }

  /** Java's operations on references. */
  enum OnReferences implements Symbolic {
    /** The operand itself, or a {@code NullPointerException}. It also unboxes. */
    NON_NULL,
    /** {@code ==}. */
    SAME,
    /** {@code Objects.equals}. */
    EQUALS,
    /** {@code Objects.hashCode}. */
    HASH,
    /** {@code getClass()}, as a {@link Type.Text} of its name. */
    CLASS_OF,
    /** The {@code +} of strings. */
    CONCAT,
    /** A cast to the class of the node's type, which javac adds where generics have been erased. */
    ERASED_CAST,
    /** To the node's type, which the host or C++ expects. */
    CONVERT,
    /** What the JVM's messages call an array's kind, as a {@link Type.Text}. */
    ARRAY_KIND,
    /** Array, length. A new array of that length for the same elements. */
    ARRAY_LIKE
  }

  /** Makes an object of an ordinary class. Its constructor takes the object, then the operands. */
  record New(MethodRef constructor, List<Type> signature) implements Symbolic {}

  /** Reads an object's field. */
  record Member(String owner, String name) implements Symbolic {}

  /** Object, value. */
  record SetMember(String owner, String name) implements Symbolic {}

  record InstanceOf(String className) implements Symbolic {}

  /** A cast that can fail. */
  record Downcast(String className) implements Symbolic {}

  /** An array's {@code clone()}. See {@link SizedArray}. */
  record Clone(String name, int most) implements Symbolic {}

  /**
   * The whole body of a class's {@link MethodRef#description}.
   *
   * @param supertypes the class itself, and all that it extends or implements
   * @param fields of its objects, with what an inner or a local class captures
   * @param changeable the names of those that are not final
   */
  record ClassInfo(List<String> supertypes, List<Type.Field> fields, List<String> changeable)
      implements Symbolic {}

  /**
   * Stands for code in a class file that a GPU cannot run. It counts only if a kernel can get
   * there, since its author could not leave it out.
   */
  record Refused(RuntimeException refusal) implements Symbolic {}

  /** Its operand is the object in the static field {@code constant}, as {@code ==} may ask. */
  record Identified(String constant) implements Symbolic {}

  /**
   * A value that only the host can make, such as an exception or formatted text. The device keeps
   * its operands. As a {@link Piece}, it is followed by those of each operand.
   */
  record Deferred(Step step, String owner, String name, String descriptor, int operands)
      implements Symbolic, Piece {
    public static Deferred of(Step step, int operands) {
      return new Deferred(step, "", "", "", operands);
    }

    public Deferred taking(int count) {
      return new Deferred(step, owner, name, descriptor, count);
    }
  }

  /** How the host makes a {@link Deferred} value. The manifest has these names. */
  enum Step {
    NEW,
    STATIC,
    VIRTUAL,
    /** Reads a static field. */
    FIELD,
    /** From its elements. */
    ARRAY,
    /** Gives its first operand, and evaluates the second for its effect. */
    ALSO,
    /** Gives its last operand. In each, {@link #IT} is the value of the one before. */
    THEN,
    IT,
    JOIN,
    /** The first operand says which of the others it is. */
    CASE,
    /** The primitive of the type {@code name} whose bits {@link #IT} has. */
    BITS,
    /** The owner's {@code Class}. */
    CLASS,
    /** From its ordinal. */
    ENUM,
    /** From its fields, whose names {@code name} has, with semicolons between. */
    OBJECT,
    /** A length, and an array with the first elements. */
    FIRST,
    NULL,
    /** What the device could not send. */
    MISSING
  }

  /** A call whose target depends on the first operand's type. */
  record Dispatch(MethodRef method, List<Type> signature) implements Symbolic {}

  /**
   * Makes its operand a C++ callable for bound code. The node's type is that of the call's result.
   * Specialisation replaces the interface's method by the function to call.
   */
  record Callback(MethodRef method, List<Type> parameters) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.CALLS);
    }
  }

  /**
   * A call of one of Warpbean's intrinsics or of a JDK method. Specialisation binds it, so an
   * export holds none of our C++.
   */
  record Builtin(MethodRef method) implements Symbolic {}

  /**
   * C++ code, in which {@code $0}, {@code $1}… are the operands.
   *
   * @param traits those that the code and the effect imply, and any that are declared
   * @param axis of the index or size that it means
   */
  record Intrinsic(
      MethodRef source,
      String code,
      String fastCode,
      List<String> includes,
      Effect effect,
      int scratch,
      Set<Trait> traits,
      Meaning meaning,
      int axis)
      implements Op {
    public static Intrinsic of(
        MethodRef source,
        String code,
        String fastCode,
        List<String> includes,
        Effect effect,
        int scratch) {
      Set<Trait> traits = effect.traits();
      if (Template.indexes(code + fastCode)) {
        traits.addAll(Set.of(Trait.READS_MEMORY, Trait.CAN_FAULT));
      }
      if (Template.mentions(code + " " + fastCode, "thread")) {
        traits.add(Trait.USES_THREAD);
      }
      if (scratch > 0) {
        traits.add(Trait.NEEDS_THREADS);
      }
      return new Intrinsic(
          source, code, fastCode, includes, effect, scratch, traits, Meaning.OPAQUE, 0);
    }

    public static Intrinsic pure(MethodRef source, String code, List<String> includes) {
      return of(source, code, "", includes, Effect.NONE, 0);
    }

    /** Code that the processor itself writes. */
    public static Intrinsic generated(String code, String header, Effect effect) {
      return of(MethodRef.GENERATED, code, "", List.of(header), effect, 0);
    }

    /** A user's code that touches memory may hold a fence, for all that is known. */
    public Intrinsic ofUser(boolean changesObjects) {
      return with(effect == Effect.NONE ? List.of() : List.of(Trait.ACQUIRES))
          .with(changesObjects ? List.of(Trait.CHANGES_OBJECTS) : List.of());
    }

    /** Of a user's code whose Java body is not there to be read. */
    public Intrinsic ofUser() {
      return ofUser(has(Trait.WRITES_MEMORY));
    }

    public Intrinsic with(List<Trait> declared) {
      Set<Trait> all = EnumSet.noneOf(Trait.class);
      all.addAll(traits);
      all.addAll(declared);
      return new Intrinsic(source, code, fastCode, includes, effect, scratch, all, meaning, axis);
    }

    public Intrinsic meaning(Meaning newMeaning, int newAxis) {
      return new Intrinsic(
          source, code, fastCode, includes, effect, scratch, traits, newMeaning, newAxis);
    }

    /** The new code must do what the old one does. */
    public Intrinsic withCode(String newCode) {
      return new Intrinsic(source, newCode, "", includes, effect, scratch, traits, meaning, axis);
    }
  }

  /** Mirrors {@code CudaCode.Effect}. */
  enum Effect {
    NONE,
    READ,
    WRITE,
    COLLECTIVE,
    GRID;

    private Set<Trait> traits() {
      return switch (this) {
        case NONE -> EnumSet.noneOf(Trait.class);
        case READ -> EnumSet.of(Trait.READS_MEMORY);
        case WRITE -> READ.and(Trait.WRITES_MEMORY);
        case COLLECTIVE -> WRITE.and(Trait.WAITS, Trait.NEEDS_THREADS);
        case GRID -> COLLECTIVE.and(Trait.WAITS_FOR_GRID, Trait.NEEDS_PLAIN_LAUNCH);
      };
    }

    private Set<Trait> and(Trait... more) {
      Set<Trait> all = traits();
      all.addAll(List.of(more));
      return all;
    }
  }

  /** A new array. The operands are its elements, row after row, or none for zeros. */
  record LocalArray(String name, List<Integer> sizes) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /**
   * A new array whose operands are its sizes. {@code ArraySizes} finds out what they can be.
   *
   * @param site as for a {@link SharedArray}; empty for a local one
   * @param most what {@code MaxLength} says, or negative
   */
  record SizedArray(String name, String site, int most) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /** Room on the thread's stack for arrays or objects, as an array that is not yet filled. */
  record Reserve(String name, int length) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /** As {@link LocalArray}, in the {@linkplain Reserve room} that its first operand gives. */
  record Placed(List<Integer> sizes) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /**
   * The value that the JVM has in a final field, which the runtime copies to the device. For a
   * field of an enum's constants, an array of them all.
   *
   * @param sizes of an array, if they are known at build time
   */
  record Static(MethodRef field, List<Integer> sizes) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /** A load from {@code table}, or from a row of it, at a place that a warp's threads share. */
  record Broadcast(Static table) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.READS_MEMORY, Trait.CAN_FAULT);
    }
  }

  /**
   * Stores an object's fields, and gives a reference. If there are two operands, the first is the
   * {@linkplain Reserve room} for it.
   */
  record Box(int id) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /** An array that nothing can change. The operands are its elements, row after row. */
  record Table(String name, List<Integer> sizes) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY);
    }
  }

  /**
   * A block's array.
   *
   * @param site differs for each call in the source
   */
  record SharedArray(String name, String site, List<Integer> sizes) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.MAKES_ARRAY, Trait.NEEDS_THREADS);
    }
  }

  /**
   * A call that the host makes later: a print, or an exception's constructor, which ends the
   * thread.
   *
   * @param target {@code out}, {@code err}, or the exception's binary name; empty if the one
   *     argument is the exception
   * @param arguments each a list of pieces to join; all but literal text take the next operand
   */
  record HostCall(Action action, String target, String descriptor, List<List<Piece>> arguments)
      implements Op {
    public static HostCall throwing(Class<? extends Throwable> exception, List<Piece> message) {
      return new HostCall(
          Action.THROW, exception.getName(), "(Ljava/lang/String;)V", List.of(message));
    }

    /** Throws its operand. */
    public static HostCall throwingOperand() {
      return new HostCall(Action.THROW, "", "", List.of(List.of(new Value())));
    }

    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.USES_THREAD, action == Action.THROW ? Trait.THROWS : Trait.PRINTS);
    }
  }

  /**
   * An operation on tiles. The tiles' own pass turns it into C++.
   *
   * @param rows with {@code columns}, the shape of its result, or of the tile that it stores or
   *     measures; 0 until {@code ArraySizes} has found them
   */
  record Tiled(TileOperation operation, int rows, int columns) implements Op {
    @Override
    public Set<Trait> traits() {
      return operation == TileOperation.LOAD
          ? Set.of(Trait.READS_MEMORY)
          : operation == TileOperation.STORE ? Set.of(Trait.WRITES_MEMORY) : Set.of();
    }
  }

  /** Notes this exception as a failed check does, if its operand is true. It takes no values. */
  record Guard(HostCall failure) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.CAN_FAULT);
    }
  }

  enum Action {
    PRINT,
    PRINTLN,
    PRINTF,
    THROW;

    /** For a method of {@code PrintStream}; empty if a kernel cannot call it. */
    public static Optional<Action> ofPrint(String name, String descriptor) {
      return Optional.ofNullable(
              Map.of("print", PRINT, "println", PRINTLN, "printf", PRINTF, "format", PRINTF)
                  .get(name))
          .filter(unused -> !descriptor.startsWith("(Ljava/util/Locale;"));
    }
  }

  /** Part of an argument of a {@link HostCall}. */
  sealed interface Piece {}

  record Text(String text) implements Piece {}

  record Value() implements Piece {}

  /** The operand is an index into {@code texts}. */
  record Choice(List<String> texts) implements Piece {}

  /**
   * Launches a child grid and gives CUDA's error code. The operands are the shape and the body.
   * Specialisation replaces {@code Runnable.run} by the child's entry function.
   */
  record Spawn(MethodRef entry) implements Op {
    @Override
    public Set<Trait> traits() {
      return Set.of(
          Trait.LAUNCHES_CHILD,
          Trait.READS_MEMORY,
          Trait.WRITES_MEMORY,
          Trait.ACQUIRES,
          Trait.USES_THREAD,
          Trait.NEEDS_THREADS,
          Trait.NEEDS_PLAIN_LAUNCH);
    }
  }
}
