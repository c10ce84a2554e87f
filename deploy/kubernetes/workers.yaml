# A StatefulSet, because a pod's name is then the same after a restart and can be its instance id.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: puzzleq-worker}
spec:
  replicas: 2
  serviceName: puzzleq-worker
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: puzzleq-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: puzzleq-worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      # Otherwise a Service named puzzleq-http would set the option PUZZLEQ_HTTP_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: puzzleq-worker}
      containers:
        - name: worker
          image: puzzleq
          args: [worker]
          env:
            - name: PUZZLEQ_INSTANCE_ID
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          envFrom:
            - configMapRef: {name: puzzleq}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # The image gives the heap 60% of the limit: 614 MiB.
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Kafka's compression libraries unpack their native code here.
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: puzzleq-worker}
spec:
  clusterIP: None
  # So that the metrics of a worker that is not ready are scraped too.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: puzzleq-worker}
  ports:
    - {name: http, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: puzzleq-worker}
spec:
  maxUnavailable: 1
  # While Kafka is away no pod is ready, and that must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: puzzleq-worker}
