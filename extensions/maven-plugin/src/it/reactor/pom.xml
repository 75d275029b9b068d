<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>reactor</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <modules>
    <module>policies</module>
    <module>from-dependency</module>
    <module>below-threshold</module>
    <module>skipped</module>
    <module>over-limit</module>
    <module>strict-lint</module>
    <module>wrong-suite</module>
  </modules>
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>dev.pratique</groupId>
          <artifactId>pratique-maven-plugin</artifactId>
          <version>@project.version@</version>
          <configuration>
            <policies>../policies/company</policies>
            <resources>../pods.yaml</resources>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
