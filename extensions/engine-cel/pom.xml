<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pratique</groupId>
    <artifactId>pratique-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>engine-cel</artifactId>
  <name>Pratique CEL</name>
  <description>CEL rules and the CEL policy kinds.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-core</artifactId>
    </dependency>
    <!-- The optional dependencies are built into this artifact, so no host inherits them. -->
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
      <version>10.10</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-image</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!--
    cel-java's generated code refuses any protobuf older than its own, and its jars share packages.
    So this jar holds a private copy of both, and of Nimbus, under other package names.
  -->
  <build>
    <plugins>
      <!-- Into the classes folder, which is all that later modules get from a build that stops before `package`. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <executions>
          <execution>
            <id>build-in</id>
            <phase>process-classes</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>dev.cel,com.google.protobuf,com.nimbusds,org.antlr</includeGroupIds>
              <includeScope>compile</includeScope>
              <includes>**/*.class</includes>
              <excludes>META-INF/**,module-info.class</excludes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.pratique.cel</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.pratique:engine-cel</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>dev.cel.</pattern>
                  <shadedPattern>dev.pratique.cel.internal.shaded.cel.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>cel.parser.internal.</pattern>
                  <shadedPattern>dev.pratique.cel.internal.shaded.celgrammar.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.protobuf.</pattern>
                  <shadedPattern>dev.pratique.cel.internal.shaded.protobuf.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.nimbusds.</pattern>
                  <shadedPattern>dev.pratique.cel.internal.shaded.nimbus.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.antlr.</pattern>
                  <shadedPattern>dev.pratique.cel.internal.shaded.antlr.</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
