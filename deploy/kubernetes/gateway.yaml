# Needs a file of bearer tokens, one on each line:
#   kubectl create secret generic puzzleq-gateway --from-file=tokens
apiVersion: apps/v1
kind: Deployment
metadata: {name: puzzleq-gateway}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: puzzleq-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: puzzleq-gateway}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      # Otherwise a Service named puzzleq-http would set the option PUZZLEQ_HTTP_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: puzzleq-gateway}
      containers:
        - name: gateway
          image: puzzleq
          args: [gateway, --token-file=/etc/puzzleq/tokens]
          # The Service sends calls here for a moment after the pod is told to stop.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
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
          # The image gives the heap 60% of the limit: 384 MiB.
          resources:
            requests: {cpu: 250m, memory: 640Mi}
            limits: {memory: 640Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: tokens, mountPath: /etc/puzzleq, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: tokens, secret: {secretName: puzzleq-gateway}}
---
apiVersion: v1
kind: Service
metadata: {name: puzzleq-gateway}
spec:
  selector: {app.kubernetes.io/name: puzzleq-gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: puzzleq-gateway}
spec:
  maxUnavailable: 1
  # While Kafka is away no pod is ready, and that must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: puzzleq-gateway}
