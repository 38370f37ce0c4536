FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/causelab \
 && /opt/causelab/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.13-slim
COPY --from=build /opt/causelab /opt/causelab
RUN useradd --create-home causelab && install -d -o causelab /data
ENV PATH=/opt/causelab/bin:$PATH CAUSELAB_DATA_DIR=/data
USER causelab
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["causelab", "serve", "--host", "0.0.0.0", "--port", "8000"]
