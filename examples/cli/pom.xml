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

  <artifactId>pratique-cli</artifactId>
  <name>Pratique command line</name>
  <description>A command line that takes the commands and flags of the Kyverno CLI.</description>

  <properties>
    <not.a.library>true</not.a.library>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-image</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>image-tuf</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>image-aws</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>image-google</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>image-azure</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>image-vault</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-cel</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-offline</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-kubernetes</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jgit</groupId>
      <artifactId>org.eclipse.jgit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>engine-convert</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- Keeps JGit and the clients' libraries from writing to the terminal. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pratique</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- It has no API, but builds can depend on it as a tool. -->
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>false</skip>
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
              <finalName>pratique</finalName>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>all</shadedClassifierName>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.pratique.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <Add-Opens>jdk.management/com.sun.management.internal</Add-Opens>
                  </manifestEntries>
                </transformer>
              </transformers>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <!-- For ClassPreloader: the classes of a sample run that the JDK's own archive lacks. -->
          <execution>
            <id>class-list</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="workloads" location="../../benchmarks/workloads"/>
                <java classname="dev.pratique.cli.Main" classpathref="maven.runtime.classpath" fork="true"
                      failonerror="true" dir="${project.build.directory}"
                      output="${project.build.directory}/sample-run.txt">
                  <jvmarg line="-Xlog:class+load:file=loaded.txt:none:filecount=0"/>
                  <jvmarg line="-XX:TieredStopAtLevel=1 -XX:ActiveProcessorCount=1"/>
                  <arg value="apply"/>
                  <arg file="${workloads}/pod-security.yaml"/>
                  <arg value="-r"/>
                  <arg file="${workloads}/pod.json"/>
                  <arg line="-p --output-format json"/>
                </java>
                <copy file="${project.build.directory}/loaded.txt" overwrite="true"
                      tofile="${project.build.outputDirectory}/dev/pratique/cli/classes.txt">
                  <filterchain>
                    <linecontainsregexp>
                      <regexp pattern=" source: (jrt|file):"/>
                    </linecontainsregexp>
                    <replaceregex pattern=" .*" replace=""/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
          <!-- The launcher, and the archive of the classes that a sample run loads. -->
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="src/main/sh/pratique" todir="${project.build.directory}"/>
                <chmod file="${project.build.directory}/pratique" perm="755"/>
                <exec executable="${java.home}/bin/java" dir="../../benchmarks/workloads"
                      output="${project.build.directory}/sample-run.txt">
                  <arg value="-XX:ArchiveClassesAtExit=${project.build.directory}/pratique.jsa"/>
                  <arg line="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar"/>
                  <arg value="${project.build.directory}/pratique.jar"/>
                  <arg line="apply pod-security.yaml pod-security-cel.yaml mutate.yaml -r pod.json -p --output-format json"/>
                </exec>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
