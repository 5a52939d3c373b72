# Three nodes on one Redis, behind HAProxy: `docker compose up --build`, then http://localhost:8765.

x-node: &node
  build:
    context: .
    dockerfile: server/Dockerfile
  environment:
    REDIS_URL: redis://redis:6379/0
    FREECELL_TRUSTED_PROXIES: ${FREECELL_SUBNET:-172.29.87.0/24}
    # Each of these is passed on if it is set in the shell or in a .env file.
    FREECELL_REDIS_PREFIX:
    FREECELL_PUBLIC_URL:
    FREECELL_ALLOW_ORIGINS:
    FREECELL_LOG_FORMAT:
    FREECELL_LOG_LEVEL:
    FREECELL_DAILY_DEAL:
    FREECELL_TIME_ZONE:
    FREECELL_WEBHOOKS:
    FREECELL_WEBHOOK_URL:
    FREECELL_WEBHOOK_SECRET:
    FREECELL_PRIVATE_WEBHOOKS:
    FREECELL_MAX_MESSAGE_BYTES:
    FREECELL_MAX_UNSENT_BYTES:
    FREECELL_MAX_RACERS:
    FREECELL_MAX_ENTRANTS:
    FREECELL_MAX_ACTIONS:
    FREECELL_MAX_NAME_LENGTH:
    FREECELL_MAX_CHAT_LENGTH:
    FREECELL_MESSAGE_RATE:
    FREECELL_MESSAGE_BURST:
    FREECELL_CHAT_RATE:
    FREECELL_ADDRESS_CONNECTIONS:
    FREECELL_ADDRESS_PLAYERS:
    FREECELL_ADDRESS_ROOMS:
    FREECELL_ADDRESS_QUICK_RACES:
    FREECELL_ADDRESS_ATTEMPTS:
    FREECELL_ADDRESS_MISSES:
    FREECELL_ADDRESS_SOLVES:
    FREECELL_ADDRESS_READS:
    FREECELL_FASTEST_PACE_MS:
    FREECELL_IDLE_ROOM_SECONDS:
    FREECELL_HOST_GRACE_SECONDS:
    FREECELL_QUICK_OFFER_SECONDS:
    FREECELL_SOLVER_PROCESSES:
    FREECELL_ANALYSIS_PROCESSES:
    FREECELL_SPECTATOR_TICK_MS:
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
    environment:
      FREECELL_PROXY_DNS: "yes"
      FREECELL_PROXY_BEHIND:
      FREECELL_PROXY_CERTIFICATE:
      FREECELL_PROXY_CONNECTIONS:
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
