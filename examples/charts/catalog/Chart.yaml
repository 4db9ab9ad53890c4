apiVersion: v2
name: catalog
description: Hard-codes its namespace and makes its own Namespace, as the OLM chart does
version: 1.0.0
