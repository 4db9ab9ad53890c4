namespace: catalog-system
