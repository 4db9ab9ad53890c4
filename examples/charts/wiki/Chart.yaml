apiVersion: v2
name: wiki
description: Has its version in a selector, which Kubernetes lets nobody change
version: 1.0.0
