# Build from the repository's root: docker build -f server/Dockerfile .

FROM python:3.14-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY protocol protocol
COPY server server
COPY client_demo client_demo
RUN python -m venv /opt/freecell \
    && /opt/freecell/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim
RUN useradd --uid 10001 --user-group --create-home freecell \
    && install -d -o freecell -g freecell /data
COPY --from=build /opt/freecell /opt/freecell
ENV PATH=/opt/freecell/bin:$PATH
ENV PYTHONUNBUFFERED=1
ENV FREECELL_HOST=0.0.0.0
ENV FREECELL_PORT=8765
# The embedded store's folder, used when REDIS_URL is not set. Mount a volume there to keep it.
ENV FREECELL_DATA_DIR=/data
USER 10001
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['FREECELL_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["freecell-server"]
