FROM eclipse-temurin:17-jre
COPY target/pratique-controller.jar /pratique-controller.jar
USER 65532
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=50", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData", "-jar", "/pratique-controller.jar"]
