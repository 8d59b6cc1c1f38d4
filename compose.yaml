# Optional servers; `brain` needs neither. Start them with `docker compose up -d`. Both listen on this machine only.
services:
  # Then set QDRANT_URL=http://127.0.0.1:6333 and run `brain index`.
  qdrant:
    image: qdrant/qdrant:v1.21.0
    ports: ["127.0.0.1:6333:6333"]
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    restart: unless-stopped

  # Shows traces at http://127.0.0.1:6006.
  phoenix:
    image: arizephoenix/phoenix:latest
    ports: ["127.0.0.1:6006:6006"]
    environment:
      PHOENIX_WORKING_DIR: /data
      PHOENIX_TELEMETRY_ENABLED: "false"
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false"
    volumes: ["phoenix:/data"]
    restart: unless-stopped

volumes:
  qdrant:
  phoenix:
