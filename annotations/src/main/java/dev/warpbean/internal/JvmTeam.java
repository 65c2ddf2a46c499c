package dev.warpbean.internal;

import dev.warpbean.device.Team;

/** The team that a kernel gets on the JVM. Each lane has its own. */
public final class JvmTeam extends Team {
  public JvmTeam() {}
}
