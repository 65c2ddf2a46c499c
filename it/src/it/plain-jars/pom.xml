<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>demo</groupId>
  <version>1</version>
  <artifactId>plain-jars</artifactId>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <warpbean.version>@project.version@</warpbean.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpbean</groupId>
      <artifactId>warpbean-runtime</artifactId>
      <version>${warpbean.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>${codec.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>@compiler-plugin.version@</version>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.warpbean</groupId>
              <artifactId>warpbean-processor</artifactId>
              <version>${warpbean.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>dev.warpbean</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>${warpbean.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>compile</goal>
              <goal>test-compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
