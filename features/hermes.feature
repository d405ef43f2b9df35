Feature: Hermes and other hosts

  Scenario Outline: Both generations of the protocol list and call tools
    Given the host speaks protocol <protocol>
    Then the server lists 34 tools
    When I buy 1 Pesto
    Then it is done
    And Grocy has 1 Pesto

    Examples:
      | protocol   |
      | 2025-11-25 |
      | 2026-07-28 |

  @hermes
  Scenario: The official Python SDK lists and calls tools
    When the official Python SDK lists the tools and calls stock_add with {"items": [{"product": "Pesto", "amount": 1}]}
    Then it is done
    And Grocy has 1 Pesto

  Scenario: Tools are listed while the wallet hangs and Grocy is down
    Given the wallet hangs
    And Grocy refuses connections
    Then the tools are listed before an earlier call is answered

  Scenario: A read-only profile that could not be read at first is announced later
    Given the profile has {"access": "read_only"}
    And the wallet is locked
    And the server lists 34 tools
    When the wallet is open
    And I buy 1 Pesto
    Then it is refused with READ_ONLY
    And the server announces that its tools have changed
    And the server lists 13 tools

  Scenario: A host of the newer protocol hears of that change too
    Given the host speaks protocol 2026-07-28
    And the server lists 34 tools
    And the host listens for changes of the tool list
    When the profile is changed to {"access": "read_only"}
    And the agent calls record_fields
    Then the server announces that its tools have changed

  Scenario: The entry can be printed for any host
    When I run `print-config --format json --profile cabin --provider kwallet`
    Then the answer has {"mcpServers": {"grocy": {"command": "{binary}", "args": ["serve", "--profile", "cabin", "--provider", "kwallet"]}}}

  Scenario: Without Hermes, connecting prints the block to add by hand
    When I run `connect-hermes`
    Then it exits with 3, showing "Hermes is not on the PATH"
    And it showed "mcp_servers: grocy: command:"

  @hermes
  Scenario Outline: Connecting keeps every comment and entry, and can be repeated
    Given Hermes is <installed>
    And Hermes's configuration is:
      """
      # My own notes
      model_catalog: {enabled: false}  # offline
      mcp_servers:
        # The other server
        zebra:
          command: "/bin/true"
          enabled: false
      display:
        compact: true
      """
    When I run `connect-hermes --profile no --provider gnome`
    Then it exits with 0, showing "finds 34 tools"
    And Hermes's configuration has only gained:
      """
      grocy:
        command: "{binary}"
        args: - "serve" - "--profile" - "no" - "--provider" - "gnome"
      """
    When I run `connect-hermes --profile no --provider gnome`
    Then it exits with 0, showing "already has"
    And Hermes's configuration is unchanged
    And Grocy was sent nothing

    Examples:
      | installed                                     |
      | installed                                     |
      | installed behind a forwarder to a bare Python |

  @hermes
  Scenario: A launcher that cannot be used is not blamed on the configuration
    Given Hermes is installed behind a launcher that hides its Python
    When I run `connect-hermes`
    Then it exits with 3, showing "own Python could not be started"
    And it showed "mcp_servers: grocy: command:"

  @hermes
  Scenario: The wizard installs the skill, and overwrites none
    Given Hermes is connected, with a model that will call:
      | tool       | arguments         |
      | skill_view | {"name": "grocy"} |
    When I run `setup` at a terminal and answer:
      | it shows                   | I type |
      | I checked                  | Enter  |
      | Grocy's address            | Enter  |
      | Keep the API key           | Enter  |
      | What may the agent do      | Enter  |
      | when no list is named      | Enter  |
      | Replace the stored profile | Enter  |
      | Connect Hermes now         | Enter  |
      | Install the skill          | Enter  |
    Then it exits with 0, showing "All set"
    And ".hermes/skills/grocy/SKILL.md" mentions "{binary} upload /path"
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | A morning brief |
    Given ".hermes/skills/grocy/SKILL.md" says "My own"
    When I run `setup` at a terminal and answer:
      | it shows                   | I type |
      | I checked                  | Enter  |
      | Grocy's address            | Enter  |
      | Keep the API key           | Enter  |
      | What may the agent do      | Enter  |
      | when no list is named      | Enter  |
      | Replace the stored profile | Enter  |
      | Connect Hermes now         | Enter  |
    Then it exits with 0, showing "which was left alone"
    And ".hermes/skills/grocy/SKILL.md" still says just "My own"
    When I run `print-skill --profile cabin`
    Then it exits with 0, showing "upload --profile cabin"

  @hermes @live
  Scenario: A 3 MB manual goes from disk to Grocy and back in a Hermes turn
    Given "oven.pdf" is a PDF of 3 MB
    And Hermes is connected, with a model that will call:
      | tool     | arguments                                                                               |
      | terminal | {"command": "{binary} upload {home}/oven.pdf --entity equipment --record Oven"}        |
      | terminal | {"command": "{binary} download --to {home}/back.pdf --entity equipment --record Oven"} |
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | "status":"done" |
      | "bytes":3000000 |
    And there is one appliance "Oven", with the manual "oven.pdf"
    And "back.pdf" is "oven.pdf", byte for byte

  @hermes
  Scenario Outline: Connecting never overwrites or damages a configuration
    Given Hermes is installed
    And Hermes's configuration is:
      """
      <configuration>
      """
    When I run `connect-hermes`
    Then it exits with <code>, showing "<cause>"
    And Hermes's configuration is unchanged

    Examples:
      | configuration                                           | code | cause            |
      | mcp_servers: {grocy: {command: /bin/true, args: [mine]}} | 1    | different entry  |
      | model: [unclosed                                        | 1    | does not parse   |
      | mcp_servers: [a, list]                                  | 3    | without changing |

  @hermes
  Scenario: A whole Hermes turn buys a product and reads the stock
    Given Hermes is connected, with a model that will call:
      | tool       | arguments                                                       |
      | stock_add  | {"items": [{"product": "eggs", "amount": 2, "unit": "packs"}]}  |
      | stock_list | {"search": "eggs"}                                              |
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | "status":"done"                          |
      | "name":"Eggs","amount":24,"unit":"Piece" |
    And Grocy has 24 Eggs
    And there is one booking of Eggs, with an amount of 20
    And doctor's hermes_entry check passes

  @hermes
  Scenario: A chart reaches Hermes
    Given Hermes is connected, with a model that will call:
      | tool   | arguments                         |
      | report | {"about": "value", "chart": true} |
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | "total":12.9 |
    And the model was told where Hermes has saved the chart

  @hermes
  Scenario: Three unclear names in a row do not trip Hermes's breaker
    Given Hermes is connected, with a model that will call:
      | tool          | arguments                                                  |
      | stock_consume | {"items": [{"product": "tomtoes", "amount": 1}]}           |
      | stock_consume | {"items": [{"product": "choc", "amount": 1}]}              |
      | stock_move    | {"product": "Milk", "amount": 1, "to_location": "Cellar"}  |
      | stock_consume | {"items": [{"product": "Tomato", "amount": 1}]}            |
    When Hermes takes a turn
    Then the model was offered 34 tools, and was told in turn:
      | Sieved tomatoes |
      | Dark chocolate  |
      | AMBIGUOUS_NAME  |
      | "status":"done" |
    And Grocy has 5 Tomato

  @hermes
  Scenario: Hermes restarts a killed server and repeats the call, but Grocy has it once
    Hermes hides the answer to its own repeat and reports a closed connection, so a model may well try once more.

    Given Hermes is connected, with a model that will call:
      | tool      | arguments                                      |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}]} |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}]} |
    When Hermes takes a turn, and its server is killed while Grocy handles "POST /stock"
    Then the model was offered 34 tools, and was told in turn:
      | Connection closed     |
      | UNKNOWN_WRITE_OUTCOME |
    And it sent 1 write
    And Grocy has 1 Pesto

  @hermes @live
  Scenario: Hermes gives up on a slow receipt and the model repeats it, but Grocy has it once
    Hermes sends no cancellation, so the repeat arrives while the first call still runs.

    Given Hermes is connected, with a model that will call:
      | tool      | arguments                                                                                                         |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}, {"product": "Rice", "amount": 1}, {"product": "Mozzarella", "amount": 1}]} |
      | stock_add | {"items": [{"product": "Pesto", "amount": 1}, {"product": "Rice", "amount": 1}, {"product": "Mozzarella", "amount": 1}]} |
    And Hermes gives up on a call after 50 seconds
    And the proxy answers every "POST /stock" with a reply 21 seconds late
    When Hermes takes a turn
    Then it sent 3 writes
    And the model was offered 34 tools, and was told in turn:
      | timed out             |
      | UNKNOWN_WRITE_OUTCOME |
    And Grocy has 1 Pesto
    And Grocy has 1 Rice
    And Grocy has 1 Mozzarella

  Scenario: A tool that does not exist is refused as the protocol says
    Then a tool that does not exist is an error of the protocol

  @hermes
  Scenario Outline: Connecting accepts what Hermes adds to the entry, and says when the tools are hidden
    Given Hermes is installed
    And Hermes's configuration is:
      """
      <toolsets>
      mcp_servers:
        grocy:
          command: "{binary}"
          args: [serve, --profile, default, --provider, gnome]
          enabled: true
      """
    When I run `connect-hermes --provider gnome`
    Then it exits with 0, showing "<words>"
    And Hermes's configuration is unchanged

    Examples:
      | toolsets                                | words                                        |
      | display: {compact: true}                | already has                                  |
      | platform_toolsets: {cli: [web, no_mcp]} | hidden wherever platform_toolsets has no_mcp |

  @hermes
  Scenario: Doctor notices the skill of an earlier release
    Given Hermes is installed
    And ".hermes/skills/grocy/SKILL.md" says "name: grocy"
    Then doctor's hermes_skill check warns, advising "print-skill"

  @hermes
  Scenario: Hermes delivers the brief on a schedule, with no model
    Given Hermes is installed
    Then a Hermes job with no model delivers a brief with "Expired: Yoghurt"

  @hermes @live
  Scenario: A model of one's own goes through a trial, and Grocy's state is the judge
    Then a scripted model's trial through Hermes ends with "right 2, asked 0, second try 0, missed 0, wrong 1"
