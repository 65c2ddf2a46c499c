import dev.warpbean.Tools

def jar = new File(basedir, 'target/minimal-1.jar')
new java.util.zip.ZipFile(jar).withCloseable { zip ->
  def stamp = new Properties()
  stamp.load(zip.getInputStream(zip.getEntry('META-INF/warpbean/demo.Blas.stamp')))
  assert stamp.architectures ==~ /(sm_\d+, ){3,}compute_\d+/
  assert zip.getEntry('META-INF/warpbean/demo.Blas.fatbin').size == stamp.bytes as long
  assert zip.entries().any { it.name.startsWith('lib/libJCudaDriver') }
}
assert Tools.runJava('-jar', jar.path).contains('[14.0, 28.0, 42.0]')
assert new File(basedir, 'build.log').text =~ /Blas_saxpy: registers \d+.*; shared bytes 0; spilled bytes 0/
