import dev.warpbean.Tools

def path = new File(basedir, 'target/classes').path + File.pathSeparator + new File(basedir, 'target/class-path').text
assert Tools.runJava('-cp', path, '-Dwarpbean.device=jvm', 'demo.Scores') =~ /-?0\.00\d+ \[\d+, \d+, \d+]/
assert !path.contains('warpbean-processor')
