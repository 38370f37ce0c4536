# Causelab and its database. Put POSTGRES_PASSWORD in a file named .env beside this one.
services:
  app:
    build: .
    restart: unless-stopped
    environment:
      DATABASE_URL: postgresql://causelab@database/causelab
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a long random POSTGRES_PASSWORD in .env}
      CAUSELAB_PUBLIC_URL:
      CAUSELAB_CREDIT_HOSTS:
      CAUSELAB_ENROLMENTS_PER_MINUTE:
    ports:
      # Loopback only: participants arrive through your HTTPS proxy.
      - 127.0.0.1:${CAUSELAB_PORT:-8000}:8000
    volumes:
      - files:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: causelab
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=causelab]
      interval: 5s
      retries: 12

volumes:
  database:
  files:
