apiVersion: v2
name: disk-driver
description: A storage driver, whose pod on each node must be privileged
version: 1.0.0
