# The sidecar's image. Build it from the repository's root:
#   docker build --file examples/argocd/Dockerfile --tag REGISTRY/argocd-helm-fixup .

# Name your own Argo CD's version. Its image brings the Helm that native sources use, and the user 999.
ARG ARGOCD_VERSION=v3.4.3

FROM docker.io/library/node:20-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm run binary

FROM quay.io/argoproj/argocd:${ARGOCD_VERSION}
COPY --from=build /source/dist/helm-fixup /usr/local/bin/helm-fixup
USER 999
RUN helm version && helm-fixup --version
