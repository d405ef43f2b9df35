# Hermes in a container. It holds no Grocy key: it starts the server over SSH, on the Docker host
# or on any other machine. docs/servers.md has the steps.
services:
  hermes:
    image: ${HERMES_IMAGE:-nousresearch/hermes-agent:latest}
    command: [gateway, run]
    restart: unless-stopped
    volumes:
      # The home of the image's user: Hermes's configuration, its skills and .ssh.
      - home:/opt/data
    extra_hosts:
      - grocy-server:${GROCY_SERVER:-host-gateway}

volumes:
  home:
