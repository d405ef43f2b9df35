# The entry for Hermes's catalog, as optional-mcps/grocy/manifest.yaml. It starts the installed program.
manifest_version: 1
name: grocy
description: Keep stock, shopping, recipes and chores in a self-hosted Grocy.
transport:
  type: stdio
  command: hermes-grocy-mcp
  args: [serve]
auth:
  type: none
post_install: Install hermes-grocy-mcp, and run `hermes-grocy-mcp setup` in a terminal. It keeps Grocy's key in your wallet.
