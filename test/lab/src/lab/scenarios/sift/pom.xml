<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of the jobs scenario, and Hadoop Streaming. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>spoor</groupId>
    <artifactId>lab-jobs</artifactId>
    <version>1</version>
    <relativePath>../jobs/pom.xml</relativePath>
  </parent>
  <artifactId>lab-sift</artifactId>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-streaming</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
  </dependencies>
</project>
