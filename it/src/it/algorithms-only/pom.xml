<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>demo</groupId>
  <version>1</version>
  <artifactId>algorithms-only</artifactId>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <warpbean.version>@project.version@</warpbean.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpbean</groupId>
      <artifactId>warpbean-algorithms</artifactId>
      <version>${warpbean.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>@compiler-plugin.version@</version>
      </plugin>
    </plugins>
  </build>
</project>
