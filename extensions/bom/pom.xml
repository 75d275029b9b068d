<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, whose versions of other libraries would reach every project that imports this. -->
  <groupId>dev.pratique</groupId>
  <artifactId>pratique-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Pratique bill of materials</name>
  <description>The version of every Pratique artifact.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-image</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>image-tuf</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>image-aws</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>image-google</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>image-azure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>image-vault</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-cel</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-offline</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-convert</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-kubernetes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>engine-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pratique</groupId>
        <artifactId>pratique-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
