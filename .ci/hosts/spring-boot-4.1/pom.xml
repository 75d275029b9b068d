<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pratique</groupId>
    <artifactId>hosts</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>host-spring-boot-4.1</artifactId>
  <description>Runs the starter's tests on Spring Boot 4.1 without fabric8, and the example against a control plane.</description>

  <properties>
    <spring-boot.version>4.1.0</spring-boot.version>
    <host.protobuf>4.34</host.protobuf>
    <host.moreTests>../../../extensions/spring-boot-starter/src/test/java</host.moreTests>
    <host.application>${project.basedir}/../../../examples/spring-boot/target/webhook.jar</host.application>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>pratique-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
    <!-- Only so that the example is built first. -->
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>spring-boot-example</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource>
        <directory>../../../extensions/spring-boot-starter/src/test/resources</directory>
      </testResource>
    </testResources>
  </build>
</project>
