def runs = new File(basedir, 'runs')
assert runs.readLines().size() == 4
runs.text = ''
assert new File(basedir, 'target/classes/META-INF/services/java.lang.Runnable').text.contains('demo.Parent')
assert new File(basedir, 'target/cuda/classes/greet.compute_90.ptx').text.contains('"$(echo), `both` stay text"'[1..-2].bytes.join(', '))
assert new File(basedir, 'build.log').text =~ /WARNING\] Crowded_keep spills registers to memory, in bytes: \d+ on sm_90/

def host = new File(basedir, 'src/main/java/demo/Parent.java')
host.text = host.text.replace('"host code"', '"other host code"')
return true
