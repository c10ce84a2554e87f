# Build the image `puzzleq` and run `mvn package` first. Then: docker build -t own-puzzle .
FROM puzzleq
COPY target/own-puzzle.jar /opt/puzzleq/lib/
