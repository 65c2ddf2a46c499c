tasks.withType<JavaExec>().named { it.endsWith("Cuda") }.configureEach {
  args("--architectures=sm_90", "--keep=ptx")
}
