# Set the image and Kafka's address here, then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# With the Prometheus Operator, add pod-monitor.yaml.
resources: [workers.yaml, gateway.yaml]
images:
  - {name: puzzleq, newName: puzzleq, newTag: 0.3.0}
configMapGenerator:
  - name: puzzleq
    literals:
      - PUZZLEQ_BOOTSTRAP_SERVER=kafka:9092
      - PUZZLEQ_TOPIC_PREFIX=puzzles
      - PUZZLEQ_LOG_FORMAT=json
