<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.warpbean</groupId>
    <artifactId>warpbean-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>warpbean-algorithms</artifactId>
  <name>Warpbean algorithms</name>
  <description>Sorting, selection, grouping, random numbers and matrix products on device arrays.</description>

  <properties>
    <module.name>dev.warpbean.algorithms</module.name>
    <!-- Without nvcc the jar runs only on the JVM, which is enough to try the project. -->
    <cuda.ifMissing>warn</cuda.ifMissing>
    <!-- PTX for every card and for the first with tensor cores that tiles use; code for Hopper. -->
    <cuda.architectures>compute_75,compute_80,sm_90</cuda.architectures>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpbean</groupId>
      <artifactId>warpbean-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- It only orders the reactor. -->
    <dependency>
      <groupId>dev.warpbean</groupId>
      <artifactId>warpbean-processor</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.warpbean</groupId>
              <artifactId>warpbean-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>dev.warpbean</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>${project.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>ci</id>
      <activation>
        <property>
          <name>env.CI</name>
          <value>true</value>
        </property>
      </activation>
      <properties>
        <cuda.ifMissing>fail</cuda.ifMissing>
      </properties>
    </profile>
    <!-- A published jar must not need a driver as new as the nvcc that built it. -->
    <profile>
      <id>release</id>
      <properties>
        <cuda.ifMissing>fail</cuda.ifMissing>
        <cuda.architectures>all-major</cuda.architectures>
      </properties>
    </profile>
    <!-- No example launches these kernels, so the first command does not wait for them. -->
    <profile>
      <id>example</id>
      <properties>
        <cuda.skip>true</cuda.skip>
      </properties>
    </profile>
  </profiles>
</project>
