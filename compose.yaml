# A team's store on one machine. docs/team.md has the steps.
name: hbrain

x-hbrain: &hbrain
  build: .
  init: true
  restart: unless-stopped
  environment:
    HBRAIN_STORE: postgresql://hbrain@postgres/hbrain
    PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD}
    HBRAIN_STORAGE__QUEUE_ONLY: "true"
    HBRAIN_STORAGE__S3__ENDPOINT: http://minio:9000
    HBRAIN_STORAGE__S3__BUCKET: originals
    HBRAIN_STORAGE__S3__ACCESS_KEY: hbrain
    HBRAIN_STORAGE__S3__SECRET_KEY: ${S3_SECRET_KEY:?Set S3_SECRET_KEY, to 8 characters or more}
  depends_on:
    postgres: { condition: service_healthy }
    minio: { condition: service_started }

services:
  server:
    <<: *hbrain
    ports: ["127.0.0.1:8765:8765"]

  worker:
    <<: *hbrain
    command: [worker]

  postgres:
    image: pgvector/pgvector:0.8.1-pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: hbrain
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hbrain]
      interval: 2s
      retries: 30

  minio:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    restart: unless-stopped
    # On a single drive, a folder is a bucket.
    entrypoint: [sh, -c, mkdir -p /data/originals && exec minio server /data]
    environment:
      MINIO_ROOT_USER: hbrain
      MINIO_ROOT_PASSWORD: ${S3_SECRET_KEY}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: [originals:/data]

volumes:
  database:
  originals:
