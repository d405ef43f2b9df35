# A throwaway Grocy on http://127.0.0.1:9283 (admin / admin). Its data is gone when it stops.
#
#   docker compose -f compose/compose.yaml up
#
# This is the one place where the image is pinned; the harness reads it from here.
services:
  grocy:
    image: ${GROCY_IMAGE:-lscr.io/linuxserver/grocy:v4.6.0-ls334@sha256:35b2c85b1238f8249c9b349fb03619d1915917e61b2e4bff580729ec87397b4c}
    ports:
      - "127.0.0.1:9283:80"
    tmpfs:
      - /config

# Grocy needs no way out. An internal network would do, but could publish no port.
networks:
  default:
    driver_opts:
      com.docker.network.bridge.enable_ip_masquerade: "false"
