module app {
  requires dev.warpbean;
  requires dev.warpbean.runtime;
  requires library;
}
