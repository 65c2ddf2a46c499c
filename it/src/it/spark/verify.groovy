import dev.warpbean.Tools

def home = new File(basedir, 'target/spark')
new File(home, 'RELEASE').text = ''
def gpus = new File(home, 'gpus.sh')
gpus.text = '#!/bin/sh\necho \'{"name": "gpu", "addresses": ["3", "5"]}\'\n'
gpus.executable = true

def submit = { String master, Map settings ->
  def command = ["${System.getProperty('java.home')}/bin/java", '-cp', "$home/jars/*", '-Dwarpbean.device=jvm',
      'org.apache.spark.deploy.SparkSubmit', '--master', master, '--class', 'demo.SumOfSquares'] +
      (settings + ['spark.ui.enabled': false]).collectMany { key, value -> ['--conf', "$key=$value"] } +
      "$basedir/target/spark-example-1.jar"
  def process = new ProcessBuilder(command*.toString()).directory(home)
  process.environment().putAll(SPARK_HOME: home.path, SPARK_SCALA_VERSION: '2.13', SPARK_LOCAL_IP: '127.0.0.1',
      JAVA_HOME: System.getProperty('java.home'))
  Tools.run(process)
}
def answer = 'The sum of squares is 333333833333500000'

assert submit('local[2]', [:]).contains(answer)

// Local mode schedules no resources. A local cluster does, here two GPUs that only its script knows of.
assert submit('local-cluster[1,2,1024]', [
    'spark.worker.resource.gpu.amount': 2, 'spark.worker.resource.gpu.discoveryScript': gpus,
    'spark.executor.resource.gpu.amount': 2, 'spark.task.resource.gpu.amount': 1,
    'spark.executor.extraJavaOptions': '-Dwarpbean.device=jvm']).contains(answer)
def opened = []
home.eachFileRecurse { file -> if (file.name == 'stderr') opened += file.text.findAll(/GPU address \w+ is JVM/) }
assert opened.toSorted() == ['GPU address 3 is JVM', 'GPU address 5 is JVM']
