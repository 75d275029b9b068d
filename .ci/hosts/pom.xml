<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!--
    Applications that run the packaged engine beside the libraries that they manage themselves.
    There is no parent, so that none of the versions that Pratique is built with is forced on them.
  -->
  <groupId>dev.pratique</groupId>
  <artifactId>hosts</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Pratique host projects</name>

  <modules>
    <module>plain</module>
    <module>oldest-libraries</module>
    <module>official-client</module>
    <module>spring-boot-3.5</module>
    <module>spring-boot-4.1</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.install.skip>true</maven.install.skip>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The start of the version of protobuf that a host expects to find, or "none". -->
    <host.protobuf>none</host.protobuf>
    <host.tests>src/test/java</host.tests>
    <host.moreTests>src/test/java</host.moreTests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>pratique-bom</artifactId>
        <version>${project.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-cel</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../every-host/src/test/java</root>
                <root>${project.basedir}/${host.tests}</root>
                <root>${project.basedir}/${host.moreTests}</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <!-- In this phase the modules above have been packaged, and engine-cel has been shaded. -->
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1</argLine>
          <classesDirectory>${project.build.testOutputDirectory}</classesDirectory>
          <includes>
            <include>*Test</include>
            <include>*IT</include>
          </includes>
          <systemPropertyVariables>
            <host.protobuf>${host.protobuf}</host.protobuf>
            <host.application>${host.application}</host.application>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>each-host</id>
      <activation>
        <file>
          <exists>${basedir}/../every-host</exists>
        </file>
      </activation>
      <properties>
        <failIfNoTests>true</failIfNoTests>
      </properties>
    </profile>
  </profiles>
</project>
