apiVersion: v2
name: shop
description: Leaves out its namespace and ships broken annotations
version: 1.0.0
