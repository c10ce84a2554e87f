#!/bin/bash
# Starts the broker of docker-compose.yml so that a crash tears no transaction apart.
#
# After a crash, a single node starts as the leader of its partitions and resumes its unfinished
# commits. Its new registration then leaves the partitions with no leader for a moment, and Kafka
# 4.3.0 to 4.4.0 skips the commit marker of such a partition (KAFKA-20734). An older Kafka cannot
# open a volume that 4.4.0 wrote. So the controller first runs alone and forgets the broker's last
# run, and only then does the image start as usual.
set -euo pipefail

controller=localhost:9093

kafka_java() {
  exec java -Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '/opt/kafka/libs/*' "$@"
}

forget_last_run() {
  local settings pid said
  settings=$(mktemp)
  cat >"$settings" <<SETTINGS
process.roles=controller
node.id=$KAFKA_NODE_ID
log.dirs=$KAFKA_LOG_DIRS
listeners=CONTROLLER://$controller
controller.listener.names=CONTROLLER
controller.quorum.voters=$KAFKA_CONTROLLER_QUORUM_VOTERS
SETTINGS
  kafka_java kafka.Kafka "$settings" &
  pid=$!
  # The tool waits for the controller. A broker that is not registered has nothing to forget.
  if ! said=$(kafka_java org.apache.kafka.tools.ClusterTool unregister \
    --bootstrap-controller "$controller" --id "$KAFKA_NODE_ID" 2>&1); then
    if [[ $said != *BrokerIdNotRegistered* && $said != *"not currently registered"* ]]; then
      echo "$said" >&2
      exit 1
    fi
  fi
  kill "$pid"
  wait "$pid" || true
  rm "$settings"
}

trap 'exit 143' TERM
if [ -e "$KAFKA_LOG_DIRS/meta.properties" ]; then forget_last_run; fi
exec /etc/kafka/docker/run
