# PostgreSQL and four workers. From this folder:
#
#   export PGPASSWORD=choose-one OPENAI_API_KEY=…
#   docker compose up --build --detach
#   docker compose run --build --rm coordinator run --distributed --data starter --model openai:gpt-4o-mini --lag 24
x-elenchus: &elenchus
  build:
    context: ../..
    dockerfile: examples/distributed/Dockerfile
  init: true
  depends_on:
    database:
      condition: service_healthy

x-store: &store
  ELENCHUS_STORE: postgres://elenchus@database/elenchus
  PGPASSWORD: ${PGPASSWORD:?Set PGPASSWORD}

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: elenchus
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set PGPASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=elenchus]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

  worker:
    <<: *elenchus
    command: [worker]
    restart: on-failure
    deploy:
      replicas: 4
    environment:
      <<: *store
      OPENAI_API_KEY:
      OPENAI_BASE_URL:

  # It has no key, and reads data from this folder.
  coordinator:
    <<: *elenchus
    profiles: [coordinator]
    environment: *store
    working_dir: /data
    volumes:
      - .:/data:ro

volumes:
  database:
