import dev.warpbean.Tools

def jar = new File(basedir, 'target/minimal-1.jar')
new java.util.zip.ZipFile(jar).withCloseable { zip ->
  def stamp = new Properties()
  stamp.load(zip.getInputStream(zip.getEntry('META-INF/warpbean/demo.Blas.stamp')))
  assert stamp.architectures ==~ /(sm_\d+, ){3,}compute_\d+/
  assert zip.getEntry('META-INF/warpbean/demo.Blas.fatbin').size == stamp.bytes as long
}

def path = ([jar] + Tools.runtimeJars(localRepositoryPath)).join(File.pathSeparator)
assert Tools.runJava('-cp', path, 'demo.Blas').contains('[14.0, 28.0, 42.0]')

// The README shows this project.
def readme = new File(basedir, '../../../../README.md').text
def source = new File(basedir, 'src/main/java/demo/Blas.java').text
def pom = new File(basedir, 'pom.xml').text.replaceAll(/(?m)^  /, '')
assert readme.contains(source.substring(source.indexOf('public class')))
assert readme.contains(pom.substring(pom.indexOf('<properties>'), pom.indexOf('</project>')))
