# Three nodes on one Redis, behind HAProxy: `docker compose up --build`, then http://localhost:8765.

x-node: &node
  build:
    context: .
    dockerfile: server/Dockerfile
  environment:
    REDIS_URL: redis://redis:6379/0
    FREECELL_TRUSTED_PROXIES: ${FREECELL_SUBNET:-172.29.87.0/24}
    FREECELL_PUBLIC_URL: ${FREECELL_PUBLIC_URL:-}
  networks: [front, store]
  depends_on:
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped

services:
  redis:
    image: redis:7.4-alpine
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "everysec", "--maxmemory-policy", "noeviction"]
    volumes:
      - redis-data:/data
    networks: [store]
    healthcheck:
      test: ["CMD", "redis-cli", "-e", "ping"]
      interval: 2s
      timeout: 2s
      retries: 30
    restart: unless-stopped

  node1: *node
  node2: *node
  node3: *node

  proxy:
    image: haproxy:3.0-alpine
    volumes:
      - ./server/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - "8765:8765"
    networks: [front]
    depends_on: [node1, node2, node3]
    ulimits:
      nofile: 32768
    # The image's own signal would wait for every WebSocket to close.
    stop_signal: SIGTERM
    restart: unless-stopped

networks:
  front:
    ipam:
      config:
        - subnet: ${FREECELL_SUBNET:-172.29.87.0/24}
  store:
    internal: true

volumes:
  redis-data:
