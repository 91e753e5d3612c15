# From the repository's root: docker build -f deploy/Dockerfile -t IMAGE .
ARG NODE_VERSION=22

FROM node:${NODE_VERSION}-bookworm AS build
ENV NEXT_TELEMETRY_DISABLED=1
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Packing builds, and the image then holds what `files` in package.json lists.
RUN npm pack && mkdir /app && tar -xzf kube-crosscheck-*.tgz -C /app --strip-components=1
RUN npm prune --omit=dev --ignore-scripts && rm -r /app/node_modules && mv node_modules /app/

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=build /app /app
RUN install -d -o 1000 -g 1000 /data && ln -s /app/bin/crosscheck.js /usr/local/bin/crosscheck
# Nothing is written outside /data and /tmp.
ENV CROSSCHECK_HOST=0.0.0.0 CROSSCHECK_DATA_DIR=/data XDG_CACHE_HOME=/tmp
USER 1000:1000
VOLUME /data
EXPOSE 4310
ENTRYPOINT ["crosscheck"]
