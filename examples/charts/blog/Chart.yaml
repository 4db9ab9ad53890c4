apiVersion: v2
name: blog
description: A chart that Helm 3 installs and Helm 4 refuses
version: 1.0.0
