import java.util.zip.CRC32C
import java.util.zip.ZipFile

def builds = new File(basedir, 'build.log').text.split('Scanning for projects').drop(3)
assert builds.collect { it.contains('which has changed, so javac runs again') } == [true, false]
assert !builds[1].contains('Recompiling the module')

def checksum = new CRC32C()
new ZipFile(new File(localRepositoryPath, 'commons-codec/commons-codec/1.23.0/commons-codec-1.23.0.jar')).withCloseable { jar ->
  checksum.update(jar.getInputStream(jar.getEntry('org/apache/commons/codec/digest/MurmurHash3.class')).bytes)
}
['classes/META-INF/warpbean/demo.Keys', 'test-classes/META-INF/warpbean/demo.Probe'].each { name ->
  assert new File(basedir, "target/${name}.manifest").text.contains("MurmurHash3=${checksum.value}")
}
return true
