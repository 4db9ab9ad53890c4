apiVersion: v2
name: queue-operator
description: Holds a CRD and an object of that kind in one release
version: 1.0.0
