# Asks for one server of deploy/fleet.yaml. UNTESTED: this has not been sent to a cluster.
#
#     kubectl create -f deploy/allocation.yaml -o json

apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: race
  metadata:
    labels:
      distance: "100"
