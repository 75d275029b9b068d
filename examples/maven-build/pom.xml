<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: copy this folder to start a project of your own. It needs helm and kustomize. -->
  <groupId>dev.pratique</groupId>
  <artifactId>maven-build</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>A build that Pratique gates</name>

  <properties>
    <pratique.version>0.2.0</pratique.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.pratique</groupId>
        <artifactId>pratique-maven-plugin</artifactId>
        <version>${pratique.version}</version>
        <configuration>
          <policies>policies</policies>
          <resources>deploy</resources>
        </configuration>
        <executions>
          <execution>
            <goals><goal>lint</goal><goal>test</goal><goal>check</goal></goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
