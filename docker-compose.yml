# Kafka on localhost:9092, workers, and the HTTP gateway with its page on http://localhost:8080:
#   docker compose up --build --wait --scale worker=2
# KAFKA_PORT and GATEWAY_PORT choose other ports.
# Topics and grids outlive `docker compose down`, but not `down --volumes`.
services:
  kafka:
    image: apache/kafka:4.4.0
    command: [bash, /opt/puzzleq/start-kafka.sh]
    ports:
      - 127.0.0.1:${KAFKA_PORT:-9092}:9092
    volumes:
      - ./deploy/start-kafka.sh:/opt/puzzleq/start-kafka.sh:ro,z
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
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:${KAFKA_PORT:-9092},INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # One node, and quick to start.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # With no other node to take over, neither a stop nor a pause may cost partitions their leader.
      KAFKA_CONTROLLED_SHUTDOWN_ENABLE: "false"
      KAFKA_BROKER_SESSION_TIMEOUT_MS: 2147483647
      # In the default five minutes, replies can outgrow a topic's retention.bytes by gigabytes.
      KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: 2000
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
      # Old replies are deleted, so that they cannot fill the volume.
      PUZZLEQ_TRIM_REPLIES: "true"
    # The image gives the heap 60% of the limit: 614 MiB.
    mem_limit: 1g
    depends_on:
      kafka:
        condition: service_healthy
    restart: unless-stopped
    # A worker takes up to 10 s to finish its batch and leave its groups.
    stop_grace_period: 15s

  # It asks for no token, so its port is published on loopback only.
  gateway:
    image: puzzleq
    pull_policy: never
    command: [gateway, --no-auth]
    ports:
      - 127.0.0.1:${GATEWAY_PORT:-8080}:8080
    environment:
      PUZZLEQ_BOOTSTRAP_SERVER: kafka:19092
    mem_limit: 640m
    depends_on:
      - worker
    restart: unless-stopped
    # Calls in flight get up to 30 s for their replies.
    stop_grace_period: 45s

volumes:
  kafka-data:
