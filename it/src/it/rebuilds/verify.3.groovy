import dev.warpbean.Tools

assert new File(basedir, 'runs').readLines() == ['#include "generated/demo.Bound.cu"']
assert new File(basedir, 'build.log').text =~ /(?s)cuda:test-compile.*cuda\.architectures/

def jar = new File(basedir, 'target/rebuilds-1.jar')
new java.util.zip.ZipFile(jar).withCloseable { zip ->
  assert zip.entries().count { it.name.endsWith('.fatbin') } == 3
  zip.entries().each { entry ->
    assert !entry.name.contains('Crowded')
    def absolutePaths = zip.getInputStream(entry).getText('ISO-8859-1').findAll(/(?<![\w.])\/(?:usr|opt|tmp|proc|home|root|var)\/\w+/)
    assert absolutePaths == []
  }
}
new File(basedir, 'target/cuda/classes').eachFileRecurse { assert it.directory || !(it.text =~ /\.file\s+\d+ "\//) }

// A shell makes the second folder, since this JVM's locale may have no name for it.
def script = '''
  set -e
  top=$(mktemp -d)
  trap 'rm -rf "$top"' EXIT
  copy=$top/$(printf 'gr\\303\\266\\303\\237e \\346\\227\\245')
  mkdir "$copy"
  cp -r pom.xml src vendor "$copy"
  LC_ALL=C.UTF-8 "$1/bin/mvn" -B -q -s "$4" -Dmaven.repo.local="$2" -Dcuda.nvcc="$3" -f "$copy" package
  cmp target/rebuilds-1.jar "$copy/target/rebuilds-1.jar"
'''
Tools.run(new ProcessBuilder('sh', '-c', script, 'sh', System.getProperty('maven.home'), localRepositoryPath.path, Tools.nvcc().toString(), new File(basedir, '../interpolated-settings.xml').path).directory(basedir))
return true
