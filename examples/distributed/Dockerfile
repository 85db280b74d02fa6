FROM node:22-slim
WORKDIR /elenchus
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts
USER node
ENTRYPOINT ["node", "/elenchus/dist/cli.js"]
