# Written by helm-fixup --crds-chart, and replaced by its next run.
apiVersion: v2
name: chart
description: "CustomResourceDefinitions, split out of another chart by helm-fixup"
type: application
version: "0.1.0+47ce8808"
