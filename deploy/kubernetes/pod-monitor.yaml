# For the Prometheus Operator, which ignores the pods' prometheus.io annotations. Only a cluster that
# has the operator knows this kind, so add this file to the resources in kustomization.yaml yourself.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: puzzleq
  # Add the labels that your Prometheus asks for in its podMonitorSelector. For the Helm chart
  # kube-prometheus-stack, that is the name of its release:
  # labels: {release: kube-prometheus-stack}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [puzzleq-worker, puzzleq-gateway]}
  podMetricsEndpoints:
    - {port: http, path: /metrics}
