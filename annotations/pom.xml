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

  <artifactId>warpbean-annotations</artifactId>
  <name>Warpbean annotations</name>
  <description>All that kernel code sees: the annotations and the intrinsics.</description>

  <properties>
    <module.name>dev.warpbean</module.name>
  </properties>
</project>
