package dev.warpbean.processor.internal.ir;

/** Something that an operation does or needs. Passes ask for these, and never for a name. */
public enum Trait {
  READS_MEMORY,
  /** It may write any array that it is given. */
  WRITES_MEMORY,
  /** Though it writes memory, it leaves its first operand's elements alone. */
  ONLY_READS_FIRST_OPERAND,
  /** It may change an opaque object that it is given. */
  CHANGES_OBJECTS,
  /** It may make the writes of other threads, or of another launch, visible to this one. */
  ACQUIRES,
  /** Its first operand must be in global or shared memory. */
  ATOMIC,
  /** Its result is a new array or object, or storage that no operand names. */
  MAKES_ARRAY,
  /** It also does all that {@link Program#callee} does. */
  CALLS,
  LAUNCHES_CHILD,

  /** It indexes or divides, so with checks on it can note a fault. */
  CAN_FAULT,
  /** It ends the thread with an exception. */
  THROWS,
  PRINTS,
  /** It takes the thread's state, which holds the launch and the first fault. */
  USES_THREAD,

  /** It waits for other threads. */
  WAITS,
  WAITS_FOR_GRID,
  /** Its result may come from another thread, so it must be only bytes. */
  EXCHANGES_VALUES,
  /** It has no meaning in a map or a reduction, which have no threads of their own. */
  NEEDS_THREADS,
  /** It has no meaning in a team kernel either. */
  NEEDS_PLAIN_LAUNCH,

  /** It takes the state that a tile kernel's thread has besides, which must stay in registers. */
  USES_TILE_THREAD,

  /** It cannot run in a body that only part of a team runs. */
  NEEDS_WHOLE_TEAM,
  /** Except where all lanes of one thread run that body. */
  AMONG_LANES,
  /** Only part of the team runs each of its callbacks. */
  RUNS_BODIES_IN_PART,
  /** Each participant goes through its own indices of a range, and meets the others only after. */
  ITERATES_ALONE,
  /** It shares work out among a thread's lanes. */
  USES_LANES
}
