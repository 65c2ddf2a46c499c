<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- With the project's parent, it would also set its users' version of JUnit. -->
  <groupId>dev.warpbean</groupId>
  <artifactId>warpbean-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Warpbean BOM</name>
  <description>One version for all of Warpbean's jars.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.warpbean</groupId>
        <artifactId>warpbean-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpbean</groupId>
        <artifactId>warpbean-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpbean</groupId>
        <artifactId>warpbean-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpbean</groupId>
        <artifactId>warpbean-algorithms</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpbean</groupId>
        <artifactId>cuda-maven-plugin</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
