# From the top of the checkout: docker build -t puzzleq -f workers/cli/Dockerfile .
FROM maven:3-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl workers/cli -am package

FROM eclipse-temurin:17-jre
COPY --from=build /source/workers/cli/target/puzzleq.jar /opt/puzzleq/puzzleq.jar
RUN mkdir /opt/puzzleq/lib
# One run saves its classes, so that a container maps them in rather than loads them, and starts sooner.
RUN echo '{"puzzle":"wallgrid","key":"grid","op":"create","n":5}' \
  | java -XX:ArchiveClassesAtExit=/opt/puzzleq/puzzleq.jsa -jar /opt/puzzleq/puzzleq.jar submit --embedded \
  >/dev/null 2>&1 || echo "No class archive was made, so containers will start more slowly."
# The user is numeric, because Kubernetes' runAsNonRoot cannot check a name.
USER 10001:10001
ENV PUZZLEQ_HTTP_HOST=0.0.0.0 PUZZLEQ_HTTP_PORT=8080
EXPOSE 8080
# Bash can speak HTTP by itself, so the check does not depend on curl being in the base image.
HEALTHCHECK --interval=5s --timeout=5s --start-period=2m \
  CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$PUZZLEQ_HTTP_PORT && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
# The heap follows the container's memory limit, unless JAVA_TOOL_OPTIONS gives -Xmx.
# Jars in /opt/puzzleq/lib, such as those of your own puzzles or of a login module, join the class path.
ENTRYPOINT ["sh", "-c", "exec java -XX:MaxRAMPercentage=60 -XX:SharedArchiveFile=/opt/puzzleq/puzzleq.jsa '-Xlog:cds*=off' \
  -cp \"/opt/puzzleq/puzzleq.jar:/opt/puzzleq/lib/*${PUZZLEQ_CLASSPATH:+:$PUZZLEQ_CLASSPATH}\" dev.puzzleq.cli.Main \"$@\"", "puzzleq"]
CMD ["worker"]
