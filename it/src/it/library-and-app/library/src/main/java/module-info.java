module library {
  requires dev.warpbean;

  exports library;
}
