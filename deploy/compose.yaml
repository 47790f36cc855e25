# SHAPESEEK_ADMIN_KEY=... docker compose -f deploy/compose.yaml up, and then http://localhost:8080/shapes/
services:
  shapeseek:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    environment:
      SHAPESEEK_ADMIN_KEY: ${SHAPESEEK_ADMIN_KEY:?make one with openssl rand -hex 32}
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  nginx:
    image: nginx:stable
    depends_on:
      shapeseek:
        condition: service_healthy
    ports:
      - 127.0.0.1:8080:8080 # add TLS to nginx.conf before opening it wider: keys travel in a header
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    restart: unless-stopped

volumes:
  data:
