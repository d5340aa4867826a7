<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dremlin</groupId>
  <artifactId>work</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-bigquery</artifactId>
      <version>2.54.0</version>
    </dependency>
  </dependencies>
</project>
