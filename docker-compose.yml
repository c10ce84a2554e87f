# Kafka on localhost:9092, and workers: docker compose up --build --wait --scale worker=2
# Topics and grids outlive `docker compose down`, but not `down --volumes`.
services:
  kafka:
    image: apache/kafka:4.4.0
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      # The image's user is not root. It owns this path, and a new volume inherits that.
      - kafka-data:/var/lib/kafka/data
    environment:
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xmx512m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # One node, and quick to start.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 10s
      timeout: 30s
      start_period: 2m
    restart: unless-stopped
    stop_grace_period: 30s

  # The image's own health check passes only while /health/ready does.
  worker:
    image: puzzleq
    pull_policy: never
    build:
      context: .
      dockerfile: workers/cli/Dockerfile
    environment:
      PUZZLEQ_BOOTSTRAP_SERVER: kafka:19092
      JAVA_TOOL_OPTIONS: -Xmx512m
    depends_on:
      kafka:
        condition: service_healthy
    restart: unless-stopped
    # A worker takes up to 10 s to finish its batch and leave its groups.
    stop_grace_period: 15s

volumes:
  kafka-data:
