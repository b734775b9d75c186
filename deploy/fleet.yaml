# The servers of deploy/Dockerfile. UNTESTED: this has not been applied to a cluster.
#
#     kubectl create secret generic race-key --from-file=race.key
#     kubectl apply -f deploy/fleet.yaml

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: race
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          containerPort: 7777
          portPolicy: Dynamic
          protocol: UDP
      counters:
        players:
          count: 0
          capacity: 16
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9464"
        spec:
          # The drain, and then time to tell the sidecar.
          terminationGracePeriodSeconds: 130
          containers:
            - name: race
              image: race:latest # Put your registry before it.
              env:
                - {name: FORETICK_KEY_FILE, value: /etc/race/race.key}
                - {name: FORETICK_MAX_PLAYERS, value: "16"}
                - {name: FORETICK_DRAIN_TIMEOUT, value: "120"}
                - {name: FORETICK_IDLE_TIMEOUT, value: "60"}
                - {name: FORETICK_LOG_FORMAT, value: json}
                # On the pod's network, for Prometheus. No port of the node leads to it.
                - {name: FORETICK_METRICS, value: "0.0.0.0:9464"}
              resources:
                requests: {cpu: 250m, memory: 64Mi}
                limits: {memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
              volumeMounts:
                - {name: key, mountPath: /etc/race, readOnly: true}
          volumes:
            - name: key
              secret: {secretName: race-key}
