def compiler = new File(basedir, 'future-g++')
compiler.text = '#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 "$@"\n'
compiler.executable = true

// An older runtime: this one, under another number.
def runtime = new File(localRepositoryPath, 'dev/warpbean/warpbean-runtime')
def current = runtime.listFiles().find { it.name.endsWith('SNAPSHOT') || it.name ==~ /(?!0\.0\.1)[0-9.]+/ }
def old = new File(runtime, '0.0.1')
old.mkdirs()
new File(old, 'warpbean-runtime-0.0.1.jar').bytes = new File(current, "warpbean-runtime-${current.name}.jar").bytes
new File(old, 'warpbean-runtime-0.0.1.pom').text = """<project><modelVersion>4.0.0</modelVersion>
  <groupId>dev.warpbean</groupId><artifactId>warpbean-runtime</artifactId><version>0.0.1</version>
  <dependencies><dependency>
    <groupId>dev.warpbean</groupId><artifactId>warpbean-annotations</artifactId><version>${current.name}</version>
  </dependency></dependencies></project>"""
return true
